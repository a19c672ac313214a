/* The twin: a second orbit, kept close to the first, whose drift gives the largest exponent. */
#ifndef DUFFING_KERNELS_MEASURE_TWIN_H
#define DUFFING_KERNELS_MEASURE_TWIN_H

#include "kernels/job.h"
#include "kernels/math/growth.h"

FN word twin_exponent(const real *y, word scale_exponent) {
    return larger_word(largest_exponent(DIM, y, 1), scale_exponent) - TWIN_BITS;
}

FN void place_twin(const real *y, word scale_exponent, real *twin) {
    real distance = from_exponent(twin_exponent(y, scale_exponent));
    EACH (i, DIM)
        twin[i] = FMA(splat(generic_entry(i, 0)), distance, y[i]);
}

FN void pull_back_twin(const real *y, word scale_exponent, real *twin, real *doublings) {
    real gap[DIM];
    EACH (i, DIM)
        gap[i] = twin[i] - y[i];
    real factor = rescaling(DIM, gap, 1, twin_exponent(y, scale_exponent), doublings);
    EACH (i, DIM)
        twin[i] = FMA(gap[i], factor, y[i]);
}

FN real twin_log_distance(const real *y, const real *twin, real doublings) {
    real gap[DIM];
    EACH (i, DIM)
        gap[i] = twin[i] - y[i];
    return log_length(DIM, gap, 1, doublings);
}

FN void start_twin(const job *j, stored *block, const real *y) {
    real twin[DIM];
    place_twin(y, exponent_of(get(block, j->row.scale)), twin);
    put_rows(block, j->row.twin, DIM, twin);
    put(block, j->row.twin_doublings, splat(0));
    put(block, j->row.twin_origin, twin_log_distance(y, twin, splat(0)));
}

/* Where there are Jacobians, the marks are theirs, and the twin needs only the first and last. */
FN void note_twin_growth(const job *j, stored *block, int mark, const real *y, const real *twin,
                         real doublings) {
    const int alone = !(j->features & WITH_JACOBIAN);
    if (!alone && mark > 0 && mark < j->mark_count - 1)
        return;
    real length = twin_log_distance(y, twin, doublings);
    real origin = mark == 0 ? length : get(block, j->row.twin_origin);
    put(block, j->row.twin_origin, origin);
    put(block, j->row.twin_growth, length - origin);
    if (alone)
        put(block, j->row.marks + mark, length - origin);
}

#endif
