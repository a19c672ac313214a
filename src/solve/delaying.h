/* The steps of a delay equation, and the ring of its history, whose length goes with them. */
#pragma once

#include "solve/outcome.h"

enum { FEWEST_DELAYED_STEPS = 8 }; /* in a flow's segment; every automatic count is a multiple */

int delaying_first_steps(const run_spec *r, const forecast *o);

/* `overflows` counts the point's runs with coarser steps that have overflowed. */
step_verdict delaying_judge(const run_spec *r, const trial *t, const step_evidence *e,
                            int overflows);

/* A power of two, in entries. It is 0 for an equation without delays. */
int delaying_ring(const run_spec *r, const trial *t);

/* Makes NaN of those that the run could not measure. */
void delaying_drop_exponents(outcome *o);

/* Its steps were sound, but the history that it ends with is not the equation's. */
bool delaying_is_spoilt(const outcome *o, const double *state);

/* Of an entry. */
int delaying_rows(const run_spec *r);

/* Why the point cannot be run at all, or FAULT_NONE. */
int delaying_fault(const run_spec *r, const trial *t);
