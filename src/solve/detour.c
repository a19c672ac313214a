#include "solve/detour.h"

#include <limits.h>
#include <stdlib.h>

enum { DETOUR_BYTES = 48 << 20 };

void detour_plan(detour *d, const pass *p, const run_spec *r) {
    *d = (detour){.batch = p->batch};
    spec_marks(r, &d->marks);
    job *j = &d->batch.job;
    *j = lane_job(r, &d->marks);
    j->features = p->batch.job.features, j->tables = p->batch.job.tables;
    d->batch.host_rows = j->row.outputs_end = j->row.count;
    d->batch.from = 0, d->batch.until = LLONG_MAX, d->batch.steps = 0;
}

size_t detour_room(const detour *d) {
    return size_max(DETOUR_BYTES / (sizeof(double) * (size_t)d->batch.host_rows),
                    1 + MAX_MATRIX_DIM);
}

bool detour_fill(detour *d, solver *s, const pass *p, const size_t *lanes, size_t count, int rows,
                 failure *why) {
    const size_t width = p->width;
    batch *b = &d->batch;
    d->count = count;
    d->places = malloc((count + 1) * sizeof *d->places);
    d->groups = malloc((count / width + MAX_TABLES + 1) * sizeof *d->groups);
    if (!d->places || !d->groups)
        return NO_MEMORY(why);
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        const job_group group = p->groups[lanes[i] / width];
        if (i > 0 && group.steps != d->groups[(place - 1) / width].steps)
            place = (place + width - 1) / width * width;
        d->groups[place / width] = group, d->places[i] = place++;
    }
    b->group_count = (int)((place + width - 1) / width), b->job.groups = d->groups;
    d->places[count] = (size_t)b->group_count * width;
    b->job.data =
        blocks_reserve(&s->detour_blocks, d->places[count] * (size_t)b->host_rows * sizeof(double));
    if (!b->job.data)
        return NO_MEMORY(why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        lane_copy(detour_lane(d, i), 0, pass_lane(p, lanes[i]), 0, rows);
    return true;
}

bool detour_run(detour *d, solver *s, failure *why) {
    const batch *b = &d->batch;
    const job *j = &b->job;
    for (size_t i = 0; i < d->count; i++)
        for (size_t spare = d->places[i] + 1; spare < d->places[i + 1]; spare++)
            lane_copy(batch_lane(b, spare), 0, detour_lane(d, i), 0,
                      batch_starts(b) ? j->row.inputs_end : j->row.count);
    if (!s->backend->run(s->backend, b, s->monitor, why))
        return false;
    double steps = 0;
    for (size_t i = 0; i < d->count && batch_starts(b); i++) {
        const int fixed = d->groups[d->places[i] / (size_t)b->group_size].steps;
        steps += b->kernels.adaptive ? lane_cell(detour_lane(d, i), j->own.attempts)
                                     : (double)fixed * j->periods;
    }
    monitor_add(s->monitor, STEPS_TAKEN, steps);
    return true;
}

void detour_free(detour *d) {
    free(d->places);
    free(d->groups);
    d->places = NULL, d->groups = NULL;
}
