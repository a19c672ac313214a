/* Takes points to results on one backend, and runs again those whose step fails its check. */
#pragma once

#include "backend/backend.h"
#include "solve/sink.h"
#include "solve/waves.h"

/* Aligned memory that grows on demand. */
typedef struct {
    void *data;
    size_t bytes;
} block_memory;

/* NULL if there is no memory. What it held is lost. */
void *blocks_reserve(block_memory *m, size_t bytes);

/* Set the first five fields as needed and zero the rest, which is memory kept from call to call.
 * All calls must have the same equation and precision, and the same method if it has fixed steps.
 */
typedef struct {
    backend *backend; /* borrowed */
    monitor *monitor;
    sink *sink;         /* if there is one, it gets the results, and checkpoints of long runs */
    int slice_limit;    /* the most windows in a launch; 0 for no limit */
    int interval_limit; /* and between two checkpoints */
    wave_tables waves;
    block_memory blocks, detour_blocks;
} solver;

/* How many points to pass at a time, for memory's sake. At least 1. */
size_t solver_tile(const solver *s, const run_spec *r);

/* The same, or fewer so that a tile is done in about a second, for points of that many
 * instructions each. */
size_t solver_tile_in_time(const solver *s, const run_spec *r, double instructions);

bool solver_run(solver *s, const run_spec *r, point_list points, size_t count, results *out,
                failure *why);

void solver_free(solver *s);
