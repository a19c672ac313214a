/* Sets up a group's block from the rows that the host has filled. */
#ifndef DUFFING_KERNELS_START_H
#define DUFFING_KERNELS_START_H

#include "advance.h"
#include "job.h"
#include "propagate.h"
#include "twin.h"

FN void start_twin(const job *j, scalar *block, const real *y) {
    real twin[DIM];
    place_twin(y, exponent_of(get(block, j->row.scale)), twin);
    put_rows(block, j->row.twin, DIM, twin);
    put(block, j->row.twin_doublings, splat(0));
    put(block, j->row.twin_origin, twin_log_distance(y, twin, splat(0)));
}

/* The first vector points where the twin does, so the two estimates can be compared closely. */
FN void start_basis(const job *j, scalar *block) {
    real basis[DIM * DIM], doublings[DIM];
    EACH_LINE (e, DIM * DIM)
        basis[e] = splat(generic_entry(e / DIM, e % DIM));
    EACH_LINE (column, DIM)
        doublings[column] = splat(0);
    orthogonalise(DIM, basis, doublings);
    put_matrix(DIM, block, j->row.basis, basis);
    put_rows(block, j->row.doublings, DIM, doublings);
    note_growth(j, block, 0, basis, doublings);
}

FN void start(const job *j, scalar *block) {
    real y[DIM], peak[PEAK_ROWS];
    get_rows(block, j->row.state, DIM, y);
    for (int row = j->row.inputs_end; row < j->row.outputs_end; row++)
        put(block, row, splat(0));
    reset_peak(y[0], peak);
    put_rows(block, j->row.peak, PEAK_ROWS, peak);
    put_rows(block, j->row.echo, DIM, y);
    put(block, j->row.crossings, splat(0));
    put(block, j->row.late_crossings, splat(0));
    if (j->features & WITH_TWIN)
        start_twin(j, block, y);
    if (j->features & WITH_JACOBIAN)
        start_basis(j, block);
}

#endif
