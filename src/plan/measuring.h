/* What --measure, --power and --indicators add to a plan. */
#pragma once

#include "plan/plan.h"

/* Reads them into the model, before its constants are bound. */
bool plan_read_measures(plan *p, failure *why);

/* Completes the spec, once the model is prepared. */
void plan_measuring(plan *p);

/* Once the columns are listed. */
bool plan_check_measure_names(const plan *p, failure *why);
