/* A state at which the Jacobian jumps. An orbit that converges onto it has the exponents of neither
 * side. */
#pragma once

#include "analysis/matrix.h"
#include "solve/lane.h"

typedef struct {
    double sides[2]
                [MAX_DIM * MAX_DIM]; /* the Jacobians, with the variables in units of their sizes */
} kink;

/* Whether the point has one at `state`, to within a tiny share of each variable's `size`. */
bool kink_find(const run_spec *r, const point *p, const double *state, const double *size,
               kink *out);

/* By how much the sides' slowest rates of decay differ. */
double kink_spread(const kink *k, int dimension);
