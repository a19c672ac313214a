/* In exact arithmetic next to no orbit of a map ends on a cycle that repels. In binary, each of the
 * tent map's and the doubling map's does, as the digits of its start run out. */
#pragma once

#include "solve/spec.h"

/* For a point that has ended at `state`, on a cycle of that period. One that has started on the
 * cycle has not landed there. */
bool landing_is_unnatural(const run_spec *r, const point *p, const double *state, int period);
