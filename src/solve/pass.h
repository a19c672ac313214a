/* The solver's working state: the points of one call, and the batch of them that is under way. */
#pragma once

#include "solve/solver.h"
#include "solve/target.h"

enum { WORTH_THREADS = 512 }; /* points */

/* An attempt's windows have the number of their part above these bits. */
enum { WINDOW_BITS = 48 };

static inline long long window_in_run(int part, long long window) {
    return ((long long)part << WINDOW_BITS) +
           (window < 1LL << WINDOW_BITS ? window : (1LL << WINDOW_BITS) - 1);
}

static inline int part_of(long long window) {
    return (int)(window >> WINDOW_BITS);
}

static inline long long window_in_part(long long window) {
    return window % (1LL << WINDOW_BITS);
}

/* A point's progress towards a step that passes. */
typedef struct {
    trial next;       /* its steps are 0 when it is done */
    long long window; /* from which that goes on: 0 unless there is a checkpoint */
    long long saved;  /* the window of its newest checkpoint with these steps */
    int overflows;
    bool copy;             /* of its newest checkpoint */
    bool delivered;        /* to the sink */
    bool ended;            /* its trial in the batch under way */
    unsigned char further; /* a bit for each further run that its results wait for */
    settlement settled;
} attempt;

typedef struct {
    const run_spec *whole; /* the call's */
    run_spec spec;         /* and the batch's, which has its method and its length */
    point_list points;
    size_t count;
    size_t width; /* of a group */
    attempt *attempts;
    mark_list marks;
    batch batch;
    long long from; /* the `window` of its points */
    int part, cuts;
    job_group *groups;
    size_t *owner;  /* the point in each lane; a spare lane repeats its neighbour's */
    size_t *filled; /* the lanes of each group that are not spare */
} pass;

static inline run_spec attempt_spec(const pass *p, const attempt *a) {
    run_spec r = target_spec(p->whole, a->next.cuts);
    r.method = a->next.method, r.ring = a->next.ring;
    return r;
}

/* The spare ones included. */
static inline size_t pass_lanes(const pass *p) {
    return (size_t)p->batch.group_count * p->width;
}

static inline lane pass_lane(const pass *p, size_t k) {
    return batch_lane(&p->batch, k);
}

static inline bool pass_is_spare(const pass *p, size_t k) {
    return k % p->width >= p->filled[k / p->width];
}

/* After a part: gives each point that has ended its results, or its next trial. Adds the steps that
 * it has taken since its `window` to the monitor. */
bool conclude_batch(const solver *s, pass *p, results *out, failure *why);

/* Moves each attempt on to the point's newest checkpoint, if it has one. */
bool saving_find_checkpoints(sink *d, pass *p, failure *why);

/* Fills the batch's lanes from those checkpoints. */
bool saving_restore(sink *d, pass *p, failure *why);

/* Saves the batch as it stands after `window` windows of its part. */
bool saving_checkpoint(sink *d, pass *p, long long window, failure *why);

/* Hands over the points that are done, and have not been handed over yet. */
bool saving_deliver(sink *d, pass *p, const results *out, int threads, failure *why);
