/* In exact arithmetic next to no orbit of a map ends on a cycle that repels. In binary, each of the
 * tent map's and the doubling map's does, as the digits of its start run out, and so does a
 * population that underflows. */
#pragma once

#include "model/model.h"

typedef enum {
    LANDING_NATURAL,
    LANDING_PASSING, /* it only lingers by a cycle that is all but neutral */
    LANDING_ROUNDED  /* arithmetic has put it, or one of its variables, on what repels */
} landing;

/* For a point that has ended at `state`, on a cycle of that period unless that is 0. One that has
 * started on the cycle has not landed there. Its run has found that many `stretched` directions. */
landing landing_of(const model *m, const point *p, const double *state, int period, int stretched);
