/* Finds the attractors that the starts of a solved sweep have reached, and labels each start. */
#ifndef DUFFING_RUN_BASINS_H
#define DUFFING_RUN_BASINS_H

#include "analysis/census.h"
#include "run/solver.h"
#include "store/partial.h"

/* Reads the points from `file` and writes their labels to it. `follower` follows a few orbits
 * further, to trace the sets that they lie on. A resumed search goes on after its last whole block
 * of slices. */
bool basins_find(const partial_file *saved, depot *file, solver *follower, census *found,
                 failure *why);

#endif
