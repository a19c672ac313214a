/* A short run beside a paused batch, of copies of some of its lanes. */
#pragma once

#include "solve/pass.h"

typedef struct {
    batch batch;
    mark_list marks;
    size_t count;
    bool fine;      /* it is to show the error of one that is not */
    size_t *places; /* of the copies among the detour's lanes */
    job_group *groups;
} detour;

/* Sets the job, all of whose rows come back. The caller may change it before it adds lanes. */
void detour_plan(detour *d, const pass *p, const run_spec *r);

/* How many copies to take at a time, for memory's sake. */
size_t detour_room(const detour *d);

/* Copies the first `rows` of the pass's lanes, which are listed in their order. They lie in the
 * solver's memory until its next detour. The caller frees the detour, whatever the outcome. */
bool detour_fill(detour *d, solver *s, const pass *p, const size_t *lanes, size_t count, int rows,
                 failure *why);

static inline lane detour_lane(const detour *d, size_t i) {
    return batch_lane(&d->batch, d->places[i]);
}

bool detour_run(detour *d, solver *s, failure *why);

void detour_free(detour *d);
