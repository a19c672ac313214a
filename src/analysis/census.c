#include "analysis/census.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static size_t first_entry(const census *c, size_t slice) {
    return slice > 0 ? c->slices[slice - 1].end : 0;
}

bool census_add(census *c, int period, double fraction, const double *state) {
    if (!ARRAY_RESERVE(c->numbers, c->number_room, (c->entry_count + 1) * census_width(c)))
        return false;
    double *entry = c->numbers + c->entry_count++ * census_width(c);
    entry[CENSUS_PERIOD] = period;
    entry[CENSUS_FRACTION] = fraction;
    memcpy(entry + CENSUS_STATE, state, (size_t)c->dimension * sizeof *state);
    return true;
}

bool census_end_slice(census *c, double entropy) {
    if (!ARRAY_RESERVE(c->slices, c->slice_room, c->slice_count + 1))
        return false;
    c->most = size_max(c->most, c->entry_count - first_entry(c, c->slice_count));
    c->slices[c->slice_count++] = (census_slice){c->entry_count, entropy};
    return true;
}

const double *census_at(const census *c, size_t slice, size_t row) {
    const size_t at = first_entry(c, slice) + row;
    return at < c->slices[slice].end ? c->numbers + at * census_width(c) : NULL;
}

void census_free(census *c) {
    free(c->slices);
    free(c->numbers);
    *c = (census){0};
}
