#include "analysis/census.h"

#include <stdlib.h>

#include "base/array.h"

static size_t first_entry(const census *c, size_t slice) {
    return slice > 0 ? c->slices[slice - 1].end : 0;
}

bool census_add(census *c, const census_entry *entries, size_t count, double entropy) {
    const size_t first = first_entry(c, c->slice_count);
    if (!ARRAY_RESERVE(c->slices, c->slice_room, c->slice_count + 1) ||
        !ARRAY_RESERVE(c->entries, c->entry_room, first + count))
        return false;
    for (size_t i = 0; i < count; i++)
        c->entries[first + i] = entries[i];
    c->slices[c->slice_count++] = (census_slice){first + count, entropy};
    c->most = count > c->most ? count : c->most;
    return true;
}

const census_entry *census_at(const census *c, size_t slice, size_t row) {
    const size_t at = first_entry(c, slice) + row;
    return at < c->slices[slice].end ? &c->entries[at] : NULL;
}

void census_free(census *c) {
    free(c->slices);
    free(c->entries);
    *c = (census){0};
}
