/* Sets up a group's block from the rows that the host has filled. */
#ifndef DUFFING_KERNELS_START_H
#define DUFFING_KERNELS_START_H

#include "advance.h"
#include "job.h"
#include "propagate.h"
#include "twin.h"

FN void start_twin(const job *j, double *block, const real *y) {
    real twin[DIM];
    place_twin(y, exponent_of(get(block, j->row.scale)), twin);
    put_rows(block, j->row.twin, DIM, twin);
    put(block, j->row.twin_doublings, splat(0));
    put(block, j->row.twin_origin, twin_log_distance(y, twin, splat(0)));
}

/* The first vector points where the twin does, so the two estimates can be compared closely. */
FN void start_basis(const job *j, double *block) {
    real basis[DIM * DIM], doublings[DIM];
    EACH (e, DIM * DIM)
        basis[e] = splat(generic_entry(e / DIM, e % DIM));
    EACH (column, DIM)
        doublings[column] = splat(0);
    orthogonalise(DIM, basis, doublings);
    put_rows(block, j->row.basis, DIM * DIM, basis);
    put_rows(block, j->row.doublings, DIM, doublings);
    note_growth(j, block, 0, basis, doublings);
}

FN void start(const job *j, double *block) {
    real y[DIM];
    get_rows(block, j->row.state, DIM, y);
    for (int row = j->row.inputs_end; row < j->row.outputs_end; row++)
        put(block, row, splat(0));
    EACH (i, PEAK_ROWS)
        put(block, j->row.peak + i, i == PEAK_X ? y[0] : splat(0));
    if (j->features & WITH_TWIN)
        start_twin(j, block, y);
    if (j->features & WITH_JACOBIAN)
        start_basis(j, block);
}

#endif
