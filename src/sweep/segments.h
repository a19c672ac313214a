/* Cuts the time of a flow into equal segments, which stand in for forcing periods. */
#ifndef DUFFING_SWEEP_SEGMENTS_H
#define DUFFING_SWEEP_SEGMENTS_H

#include "sweep/recipe.h"

/* From the recipe's two times, sets its counts of segments and their steps. A `dt` of 0 leaves
 * the steps automatic. No step is longer than `dt`, and it is `dt` itself where that fits. */
bool segments_cut(recipe *r, double dt, failure *why);

#endif
