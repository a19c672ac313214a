/* How long a run is: in forcing periods, or in the segments that stand in for them. */
#pragma once

#include "plan/settings.h"

/* Checks the settings for it, and sets the spec's counts, times and steps. */
bool length_choose(run_spec *r, const settings *s, failure *why);
