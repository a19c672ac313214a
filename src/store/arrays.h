/* The datasets and scales of a run as arrays of doubles. Those of a file are read when they are
 * first needed, and it is not held open, so that the caller's own HDF5 can open it in any way. */
#pragma once

#include "plan/plan.h"

typedef struct arrays arrays;

/* These two give NULL on failure. The second takes over the columns, which hold doubles. */
arrays *arrays_open(const char *path, failure *why);
arrays *arrays_adopt(const plan *p, void *columns[MAX_COLUMNS], failure *why);

void arrays_close(arrays *all);

/* Any of the three may be NULL. What they point to lasts until arrays_close. */
bool arrays_get(arrays *all, const char *name, const double **values, int *rank,
                const size_t **shape, failure *why);
