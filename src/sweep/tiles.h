/* Takes all points of a plan through a crew of backends and into the file, a tile at a time. */
#ifndef DUFFING_SWEEP_TILES_H
#define DUFFING_SWEEP_TILES_H

#include "store/writer.h"
#include "sweep/choice.h"

/* Counts the points of each status. */
bool tiles_run(const plan *p, const crew *c, writer *file, monitor *m,
               size_t statuses[STATUS_COUNT], failure *why);

#endif
