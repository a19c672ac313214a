/* What a plan has to do for an equation with delays. */
#pragma once

#include "plan/plan.h"

/* Refuses the options that are not covered, by name. */
bool plan_check_delays(const plan *p, failure *why);

/* Once the model is prepared: sizes the ring that tiles and checkpoints are to have room for, and
 * refuses a delay that is negative. */
bool plan_size_ring(plan *p, failure *why);
