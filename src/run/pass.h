/* The solver's working state: the points of one call, and the batch of them that is under way. */
#ifndef DUFFING_RUN_PASS_H
#define DUFFING_RUN_PASS_H

#include "run/lane.h"
#include "run/solver.h"

/* A point's progress up the ladder. */
typedef struct {
    trial next;       /* its steps are 0 when it is done */
    long long window; /* from which that goes on: 0 unless there is a checkpoint */
    long long saved;  /* the window of its newest checkpoint on this rung */
    int overflows;
    bool slot;      /* of its newest checkpoint */
    bool delivered; /* to the depot */
} attempt;

typedef struct {
    const recipe *recipe;
    const point *points;
    size_t count;
    size_t width; /* of a group */
    attempt *attempts;
    mark_list marks;
    batch batch;
    job_group *groups;
    size_t *owner;  /* the point in each lane; a spare lane repeats its neighbour's */
    size_t *filled; /* the lanes of each group that are not spare */
} pass;

/* Lane k counts through all groups. */
static inline lane pass_lane(const pass *p, size_t k) {
    const batch *b = &p->batch;
    return (lane){b->job.data, k / p->width * (size_t)b->host_rows * p->width + k % p->width,
                  p->width, b->precision, &b->job.row};
}

/* Moves each attempt on to the point's newest checkpoint, if it has one. */
bool saving_find_checkpoints(depot *d, pass *p, failure *why);

/* Fills the batch's lanes from those checkpoints. */
bool saving_restore(depot *d, pass *p, failure *why);

/* Saves the batch as it stands after `window` windows. */
bool saving_checkpoint(depot *d, pass *p, long long window, failure *why);

/* Hands over the points that are done, and have not been handed over yet. */
bool saving_deliver(depot *d, pass *p, const results *out, int threads, failure *why);

#endif
