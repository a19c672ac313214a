/* Takes points to results on one backend, and runs again those whose step fails its check. */
#ifndef DUFFING_RUN_SOLVER_H
#define DUFFING_RUN_SOLVER_H

#include "backend/backend.h"
#include "store/depot.h"
#include "sweep/waves.h"

/* Set the first five fields as needed and zero the rest, which is memory kept from call to call.
 * All calls must have the same equation, method and precision. */
typedef struct {
    backend *backend; /* borrowed */
    monitor *monitor;
    depot *depot;    /* if there is one, it gets the results, and checkpoints of long runs */
    int slice_limit; /* the most windows in a launch; 0 for no limit */
    int leg_limit;   /* and between two checkpoints */
    wave_tables waves;
    void *blocks;
    size_t block_bytes;
} solver;

/* How many points to pass at a time, for memory's sake. At least 1. */
size_t solver_tile(const solver *s, const recipe *r);

/* The same, or fewer so that a tile is done in about a second, for points of that many
 * instructions each. */
size_t solver_tile_in_time(const solver *s, const recipe *r, double instructions);

bool solver_run(solver *s, const recipe *r, const point *points, size_t count, results *out,
                failure *why);

void solver_free(solver *s);

#endif
