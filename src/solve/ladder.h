/* The choice of a point's method: where it starts, and where it goes on to when that fails. */
#pragma once

#include "solve/lane.h"

trial ladder_first(const run_spec *r, const point *p);

/* `r` has the trial's method. `overflows` is as for steps_judge. */
step_verdict ladder_judge(const run_spec *r, const trial *t, const step_evidence *e, int overflows);
