/* Takes points from a sink through a set of backends and back, a tile at a time. */
#pragma once

#include "solve/sink.h"
#include "study/devices.h"

bool tiles_run(const plan *p, const workload *work, const device_set *c, sink *d, monitor *m,
               failure *why);

/* DUFFING_TILE, DUFFING_SLICE and DUFFING_LEG cut the work finer, to show that the cuts change
 * nothing. 0 for one that is not set. */
size_t tiles_limit(const char *variable);
