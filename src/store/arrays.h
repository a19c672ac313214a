/* The datasets and scales of a result file as arrays of doubles, each read when it is first needed.
 * The file is not held open, so that the caller's own HDF5 can open it in any way. */
#ifndef DUFFING_STORE_ARRAYS_H
#define DUFFING_STORE_ARRAYS_H

#include <stddef.h>

#include "base/failure.h"

typedef struct arrays arrays;

/* NULL on failure. */
arrays *arrays_open(const char *path, failure *why);
void arrays_close(arrays *all);

/* After this, the file is no longer needed. */
bool arrays_load_all(arrays *all, failure *why);

/* Any of the three may be NULL. What they point to lasts until arrays_close. */
bool arrays_get(arrays *all, const char *name, const double **values, int *rank,
                const size_t **shape, failure *why);

#endif
