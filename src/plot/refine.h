/* Samples at even times leave gaps where an orbit is fast, as in a spike or a relaxation's jump. */
#pragma once

#include "plot/orbit.h"

/* Fills the path's gaps by running them again, where the model can start from any of its states
 * and the method chooses its steps. The path's times are then uneven. */
bool refine_path(orbit *o, failure *why);
