/* Ties the names in a plan's equation to the values that its settings give. */
#pragma once

#include "plan/plan.h"

/* Makes the model, and finds its constants and starts. */
bool binding_make(plan *p, failure *why);

/* Once the plan has its axes and its spec: writes the model's code, and checks its claims. */
bool binding_prepare(plan *p, failure *why);

/* The variables that enter only through sines and the like, and are not yet angles, as --angle
 * takes them. */
phrase binding_likely_angles(const plan *p);
