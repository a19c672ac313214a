/* The structure of a result file: its datasets, their scales and their attributes. */
#pragma once

#include <sys/types.h>

#include "analysis/attractor_list.h"
#include "plan/plan.h"

/* Makes the file with every point pending, and tells where each dataset's bytes begin. The
 * datasets are contiguous, so that any thread can fill them without HDF5. */
bool layout_create(const char *path, const plan *p, off_t offsets[MAX_COLUMNS]);

/* The same offsets, from a file that is laid out already. That of the checksums is 0 if it has
 * none. False if it is not fit to go on with. */
bool layout_find(const char *path, const plan *p, off_t offsets[MAX_COLUMNS]);

/* Adds what is known only at the end. `found` matters only where the plan has basins. */
bool layout_complete(const char *path, const plan *p, const char *backend,
                     const attractor_list *found);
