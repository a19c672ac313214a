#include "report/attractors.h"

#include <math.h>

bool attractors_read(const reader *file, size_t index, attractor_table *out, failure *why) {
    const size_t slice = plan_slice_of(&file->plan, index), n = (size_t)file->plan.model.dimension;
    if (!reader_range(file, COLUMN_ATTRACTOR_PERIOD, slice, 1, out->period, why) ||
        !reader_range(file, COLUMN_ATTRACTOR_FRACTION, slice, 1, out->fraction, why) ||
        !reader_range(file, COLUMN_ATTRACTOR_STATE, slice, 1, out->state, why) ||
        !reader_range(file, COLUMN_BASIN_ENTROPY, slice, 1, &out->entropy, why))
        return false;
    out->count = 0;
    while (out->count < plan_width(&file->plan, COLUMN_ATTRACTOR_PERIOD) &&
           !isnan(out->state[out->count * n]))
        out->count++;
    return true;
}
