/* Where a run's result file goes. */
#pragma once

#include "base/listener.h"
#include "plan/plan.h"

/* The NAME below, after the config, the table or the axes. The caller frees it. */
char *destination_stem(const plan *p);

/* The file that --output names, or else output/NAME.h5, numbered if need be so as not to replace
 * different results. The caller frees it; NULL on failure. */
char *destination_choose(const plan *p, const listener *to, failure *why);
