/* Takes points to results on one backend, and runs again those whose step fails its check. */
#ifndef DUFFING_SWEEP_SOLVER_H
#define DUFFING_SWEEP_SOLVER_H

#include "backend/backend.h"
#include "sweep/datasets.h"
#include "sweep/waves.h"

/* Set the first three fields and zero the rest, which is memory kept from call to call. All
 * calls must have the same equation, method and precision. */
typedef struct {
    backend *backend; /* borrowed */
    monitor *monitor;
    int slice_limit;
    wave_tables waves;
    void *blocks;
    size_t block_bytes;
} solver;

/* How many points to pass at a time, for memory's sake. At least 1. */
size_t solver_tile(const solver *s, const recipe *r);

bool solver_run(solver *s, const recipe *r, const point *points, size_t count, results *out,
                failure *why);

void solver_free(solver *s);

#endif
