/* What the segments do to a neighbour of the orbit. A flow's segment leads from the plane across
 * one node to that across the next, which leaves the trivial multiplier out. */
#pragma once

#include "study/follow/linear.h"

typedef struct {
    double matrix[MAX_ENTRIES];
    double
        shift[MAX_MATRIX_DIM]; /* on a curve of branch points: what a step across the curve adds */
} transfer;

static inline int transfer_dimension(const linearisation *l) {
    return 2 * l->solution->dimension - l->width;
}

/* One that does nothing. */
void transfer_start(int dimension, transfer *out);

void transfer_of_segment(const linearisation *l, int variant, int node, transfer *out);

/* `first`, and then `second`. `out` may be either. */
void transfer_compose(int dimension, const transfer *first, const transfer *second, transfer *out);

/* From the coordinates at the first node to the variables, in their sizes. */
void transfer_lift(const linearisation *l, double *vector);
