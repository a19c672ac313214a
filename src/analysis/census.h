/* The attractors of every slice of a sweep, kept without the spare rows of the file's tables. */
#ifndef DUFFING_ANALYSIS_CENSUS_H
#define DUFFING_ANALYSIS_CENSUS_H

#include "sweep/recipe.h"

typedef struct {
    int period; /* 0 for chaos and for an equilibrium */
    double fraction;
    double state[STATE_SIZE];
} census_entry;

typedef struct {
    size_t end; /* of its entries, which follow those of the slice before */
    double entropy;
} census_slice;

/* Starts out all zero. */
typedef struct {
    census_slice *slices;
    census_entry *entries;
    size_t slice_count, slice_room, entry_room;
    size_t most; /* attractors in any one slice */
} census;

/* Appends a slice. False if there is no memory. */
bool census_add(census *c, const census_entry *entries, size_t count, double entropy);

/* NULL past the slice's last attractor. */
const census_entry *census_at(const census *c, size_t slice, size_t row);

void census_free(census *c);

#endif
