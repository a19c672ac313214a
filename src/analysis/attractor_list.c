#include "analysis/attractor_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static size_t first_entry(const attractor_list *c, size_t slice) {
    return slice > 0 ? c->slices[slice - 1].end : 0;
}

bool attractor_list_add(attractor_list *c, int period, double fraction, const double *state) {
    if (!ARRAY_RESERVE(c->numbers, c->number_room, (c->entry_count + 1) * attractor_list_width(c)))
        return false;
    double *entry = c->numbers + c->entry_count++ * attractor_list_width(c);
    entry[ENTRY_PERIOD] = period;
    entry[ENTRY_FRACTION] = fraction;
    memcpy(entry + ENTRY_STATE, state, (size_t)c->dimension * sizeof *state);
    return true;
}

bool attractor_list_end_slice(attractor_list *c, double entropy) {
    if (!ARRAY_RESERVE(c->slices, c->slice_room, c->slice_count + 1))
        return false;
    c->most = size_max(c->most, c->entry_count - first_entry(c, c->slice_count));
    c->slices[c->slice_count++] = (attractor_list_slice){c->entry_count, entropy};
    return true;
}

const double *attractor_list_at(const attractor_list *c, size_t slice, size_t row) {
    const size_t at = first_entry(c, slice) + row;
    return at < c->slices[slice].end ? c->numbers + at * attractor_list_width(c) : NULL;
}

void attractor_list_free(attractor_list *c) {
    free(c->slices);
    free(c->numbers);
    *c = (attractor_list){0};
}
