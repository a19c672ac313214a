/* Sets up a group's block from the rows that the host has filled. */
#ifndef DUFFING_KERNELS_DRIVER_START_H
#define DUFFING_KERNELS_DRIVER_START_H

#include "kernels/driver/advance.h"
#include "kernels/job.h"
#include "kernels/measure/propagate.h"
#include "kernels/measure/twin.h"

FN void start(const job *j, stored *block) {
    real y[DIM], peak[PEAK_ROWS];
    get_rows(block, j->row.state, DIM, y);
    for (int row = j->row.inputs_end; row < j->row.closing; row++)
        put(block, row, splat(0));
    EACH (i, CHECKED)
        put(block, j->row.greatest + i, magnitude(y[i]));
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
