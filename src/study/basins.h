/* Finds the attractors that the starts of a solved sweep have reached, and labels each start. */
#pragma once

#include "analysis/attractor_list.h"
#include "solve/solver.h"
#include "store/partial.h"

/* Reads the points from `file` and writes their labels to it. `follower` follows a few orbits
 * further, to trace the sets that they lie on. A resumed search goes on after its last whole block
 * of slices, if there is a file in which it is `saved`. */
bool basins_find(const plan *p, const partial_file *saved, sink *file, solver *follower,
                 attractor_list *found, failure *why);
