/* The users' measures along the branches: each row's orbit is run once round. */
#pragma once

#include "study/follow/atlas.h"

/* For the atlas's rows in their order, all the measures of each. They are NaN where an orbit
 * is too unstable to come round in one go. */
bool laps_measure(const problem *p, const atlas *from, int threads, double *measures, failure *why);
