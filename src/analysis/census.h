/* The attractors of every slice of a sweep, kept without the spare rows of the file's tables. */
#ifndef DUFFING_ANALYSIS_CENSUS_H
#define DUFFING_ANALYSIS_CENSUS_H

#include <stdbool.h>
#include <stddef.h>

/* An entry is a row of numbers. The period is 0 for all but a cycle. */
enum { CENSUS_PERIOD, CENSUS_FRACTION, CENSUS_STATE };

typedef struct {
    size_t end; /* of its entries, which follow those of the slice before */
    double entropy;
} census_slice;

/* Set the dimension, and zero the rest. */
typedef struct {
    int dimension;
    census_slice *slices;
    double *numbers;
    size_t slice_count, slice_room, entry_count, number_room;
    size_t most; /* attractors in any one slice */
} census;

/* The numbers in an entry. */
static inline size_t census_width(const census *c) {
    return CENSUS_STATE + (size_t)c->dimension;
}

/* A slice's attractors come first, and then its end. Both give false if there is no memory. */
bool census_add(census *c, int period, double fraction, const double *state);
bool census_end_slice(census *c, double entropy);

/* NULL past the slice's last attractor. */
const double *census_at(const census *c, size_t slice, size_t row);

void census_free(census *c);

#endif
