/* Takes points from a depot through a crew of backends and back, a tile at a time. */
#ifndef DUFFING_RUN_TILES_H
#define DUFFING_RUN_TILES_H

#include "run/choice.h"
#include "store/depot.h"

bool tiles_run(const workload *work, const crew *c, depot *d, monitor *m, failure *why);

/* DUFFING_TILE, DUFFING_SLICE and DUFFING_LEG cut the work finer, to show that the cuts change
 * nothing. 0 for one that is not set. */
size_t tiles_limit(const char *variable);

#endif
