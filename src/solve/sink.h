/* A result sink: where workers fetch their share of a sweep and leave what they have found. It is
 * a file, the memory, or the process that holds one of those. Any thread may call. */
#pragma once

#include <stdatomic.h>

#include "base/array.h"
#include "solve/checkpoint.h"
#include "solve/results.h"

/* Beside the columns, a sink keeps the cells of checkpoints. Those never put read as zeros. */
#define CHECKPOINTS MAX_COLUMNS

typedef struct sink sink;

struct sink {
    const column_list *columns;
    checkpoint_format format;
    bool resumed;        /* some points may be done already */
    size_t checkpointed; /* no point from this one on had a checkpoint at the start */
    int processes;       /* that draw on it */
    size_t chains;
    atomic_size_t claimed;

    /* The next chains, `*count` at most. None are left if that comes back as 0. */
    bool (*claim)(sink *self, size_t *first, size_t *count, failure *why);

    /* Hands over finished points, by rising index unless they are links of chains. They reach the
     * file a moment later, and a get cannot count on them until the sink has settled.
     * `threads` of OpenMP may help to copy them. */
    bool (*deliver)(sink *self, const size_t *indices, size_t count, const results *from,
                    int threads, failure *why);

    /* Entries in their column's own type. A put is for what no delivery holds. */
    bool (*put)(sink *self, column_id id, const size_t *indices, size_t count, const void *from,
                failure *why);
    bool (*get)(sink *self, column_id id, const size_t *indices, size_t count, void *to,
                failure *why);
};

/* For a sink in this process. */
static inline bool sink_claim(sink *self, size_t *first, size_t *count, failure *why) {
    (void)why;
    *first = size_min(atomic_fetch_add(&self->claimed, *count), self->chains);
    *count = size_min(*count, self->chains - *first);
    return true;
}

static inline size_t sink_entry_bytes(const sink *d, column_id id) {
    return id == CHECKPOINTS ? d->format.cell_bytes : d->columns->at[id].bytes;
}
