/* Where workers fetch their share of a sweep and leave what they have found: the result file
 * itself, or the process that holds it. Any thread may call. */
#ifndef DUFFING_STORE_DEPOT_H
#define DUFFING_STORE_DEPOT_H

#include "sweep/plan.h"

/* Beside the datasets, a depot keeps two checkpoints of each point, written in turn so that one is
 * always whole. Entry 2 i + slot belongs to point i, and reads as zeros if there is none. */
#define CHECKPOINTS DATASET_COUNT

typedef struct depot depot;

struct depot {
    bool resumed;        /* some points may be done already */
    size_t checkpointed; /* no point from this index on had a checkpoint at the start */
    size_t checkpoint_bytes;
    int processes; /* that draw on it */

    /* The next chains, `*count` at most. None are left if that comes back as 0. */
    bool (*claim)(depot *self, size_t *first, size_t *count, failure *why);

    /* Hands over finished points, by rising index unless they are links of chains. They reach the
     * file a moment later, and a get cannot count on them until the depot has settled. */
    bool (*deliver)(depot *self, const size_t *indices, size_t count, const results *from,
                    failure *why);

    /* Entries in their dataset's own type. A put is for what no delivery holds. */
    bool (*put)(depot *self, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why);
    bool (*get)(depot *self, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why);
};

static inline size_t depot_entry_bytes(const depot *d, const recipe *r, dataset_id id) {
    return id == CHECKPOINTS ? d->checkpoint_bytes : dataset_bytes(r, id);
}

#endif
