/* Whether an orbit near a fixed point of a map is bound to go there. */
#pragma once

#include "analysis/matrix.h"

/* With each variable in units of its size, and relative to the fixed point. */
typedef struct {
    int dimension;
    double radius;          /* the largest modulus of the multipliers, below 1 */
    const double *jacobian; /* at the fixed point */
    const double *start, *image, *start_jacobian;
} approach;

bool approach_contracts(const approach *a);
