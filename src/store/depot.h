/* Where workers fetch their share of a sweep and leave what they have found: the result file
 * itself, or the process that holds it. Any thread may call. */
#ifndef DUFFING_STORE_DEPOT_H
#define DUFFING_STORE_DEPOT_H

#include "store/seats.h"

/* Beside the datasets, a depot keeps the cells of checkpoints. Those never put read as zeros. */
#define CHECKPOINTS DATASET_COUNT

typedef struct depot depot;

struct depot {
    const plan *plan;
    seating seating;
    bool resumed;        /* some points may be done already */
    size_t checkpointed; /* no seat from this one on had a checkpoint at the start */
    int processes;       /* that draw on it */

    /* The next chains, `*count` at most. None are left if that comes back as 0. */
    bool (*claim)(depot *self, size_t *first, size_t *count, failure *why);

    /* Hands over finished points, by rising index unless they are links of chains. They reach the
     * file a moment later, and a get cannot count on them until the depot has settled.
     * `threads` of OpenMP may help to copy them. */
    bool (*deliver)(depot *self, const size_t *indices, size_t count, const results *from,
                    int threads, failure *why);

    /* Entries in their dataset's own type. A put is for what no delivery holds. */
    bool (*put)(depot *self, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why);
    bool (*get)(depot *self, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why);
};

static inline size_t depot_entry_bytes(const depot *d, dataset_id id) {
    return id == CHECKPOINTS ? d->seating.cell_bytes : dataset_bytes(&d->plan->recipe, id);
}

#endif
