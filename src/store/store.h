/* Where a run's results go: a file, or the memory. */
#pragma once

#include "base/listener.h"
#include "solve/sink.h"
#include "store/arrays.h"
#include "store/partial.h"

typedef struct store store;

struct store {
    const char *path;          /* NULL for the memory, and so is the next */
    const partial_file *saved; /* where a study may save its own progress */
    bool complete;             /* an earlier run has left all of it, so only `finish` is due */

    /* NULL on failure. Under --resume it holds the sound points of an earlier run. */
    sink *(*start)(store *self, failure *why);

    /* Once all points are delivered. `seconds` is what the saving has taken from each core. */
    bool (*settle)(store *self, double *seconds, failure *why);

    /* NULL on failure. `found` matters only where the plan has basins. */
    arrays *(*finish)(store *self, const char *backend, const attractor_list *found, failure *why);

    /* Adds to `why` where the work so far is, if any is kept. That is NULL after a success. */
    void (*close)(store *self, failure *why);
};

/* These claim the name and the space, or give NULL. The plan and the listener must outlive them. */
typedef store *store_opener(const plan *p, const listener *to, failure *why);
store_opener store_in_file, store_in_memory;
