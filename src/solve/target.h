/* With a target for the error bar, a point runs for one of a series of lengths. Each `cut` shortens
 * the measured part by the root of 2. A pilot, the shortest, only tells how long the next run must
 * be: a run that was let stop because its own bar looked small would keep the bars that are too
 * small. */
#pragma once

#include "solve/outcome.h"

/* 0 without a target, or if the run is too short for a pilot. */
int target_pilot(const run_spec *whole);

run_spec target_spec(const run_spec *whole, int cuts);

/* Its periods, the transient included. */
int target_length(const run_spec *whole, int cuts);

/* For a run that has passed its checks: the cuts of the next, or its own if it is the last. */
int target_next(const run_spec *whole, const outcome *o);
