/* The attractors of every slice of a sweep, kept without the spare rows of the file's tables. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* An entry is a row of numbers. The period is 0 for all but a cycle. */
enum { ENTRY_PERIOD, ENTRY_FRACTION, ENTRY_STATE };

typedef struct {
    size_t end; /* of its entries, which follow those of the slice before */
    double entropy;
} attractor_list_slice;

/* Set the dimension, and zero the rest. */
typedef struct {
    int dimension;
    attractor_list_slice *slices;
    double *numbers;
    size_t slice_count, slice_room, entry_count, number_room;
    size_t recalled; /* slices that an earlier run had found */
    size_t most;     /* attractors in any one slice */
} attractor_list;

/* The numbers in an entry. */
static inline size_t attractor_list_width(const attractor_list *c) {
    return ENTRY_STATE + (size_t)c->dimension;
}

/* A slice's attractors come first, and then its end. Both give false if there is no memory. */
bool attractor_list_add(attractor_list *c, int period, double fraction, const double *state);
bool attractor_list_end_slice(attractor_list *c, double entropy);

/* NULL past the slice's last attractor. */
const double *attractor_list_at(const attractor_list *c, size_t slice, size_t row);

void attractor_list_free(attractor_list *c);
