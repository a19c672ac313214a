#include "sweep/solver.h"

#include <stdlib.h>

#include "sweep/lane.h"

enum { TILE_BYTES = 160 << 20, WORTH_THREADS = 512 };

/* A point's progress up the ladder. */
typedef struct {
    trial next; /* its steps are 0 when it is done */
    int overflows;
} attempt;

/* One pass over the points that are not done. */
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

static int host_rows(const backend *b, const job *j) {
    return b->in_place ? j->row.count : j->row.outputs_end;
}

size_t solver_tile(const solver *s, const recipe *r) {
    const backend *b = s->backend;
    mark_list marks;
    recipe_marks(r, &marks);
    const job j = lane_job(r, &marks);
    size_t host = (size_t)host_rows(b, &j) * scalar_size(r->precision) + sizeof(point) +
                  sizeof(attempt) + 4 * sizeof(size_t);
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        host += dataset_bytes(r, id);
    const size_t on_device = b->room / ((size_t)j.row.count * scalar_size(r->precision));
    size_t tile = b->good_tile < TILE_BYTES / host ? b->good_tile : TILE_BYTES / host;
    tile = tile < on_device ? tile : on_device;
    const size_t group = tile > b->round ? b->round : (size_t)b->group_size[r->precision];
    return tile > group ? tile - tile % group : group;
}

/* The most steps below `limit` that any point waits for, or 0. */
static int next_steps(const pass *p, int limit) {
    int steps = 0;
    for (size_t i = 0; i < p->count; i++)
        if (p->attempts[i].next.steps < limit && p->attempts[i].next.steps > steps)
            steps = p->attempts[i].next.steps;
    return steps;
}

static bool form_groups(solver *s, pass *p, failure *why) {
    const size_t width = p->width;
    size_t lanes = 0;
    p->batch.steps = 0;
    for (int steps = next_steps(p, INT32_MAX); steps > 0; steps = next_steps(p, steps)) {
        const job_group group = {steps, waves_find(&s->waves, steps)};
        if (group.table < 0)
            return NO_MEMORY(why);
        for (size_t i = 0; i < p->count; i++)
            if (p->attempts[i].next.steps == steps) {
                p->groups[lanes / width] = group;
                p->filled[lanes / width] = lanes % width + 1;
                p->owner[lanes++] = i;
                p->batch.steps += (double)steps * p->batch.job.periods;
            }
        for (; lanes % width != 0; lanes++)
            p->owner[lanes] = p->owner[lanes - 1];
    }
    p->batch.group_count = (int)(lanes / width);
    p->batch.job.groups = p->groups;
    p->batch.job.tables = s->waves.entries;
    p->batch.table_bytes = s->waves.bytes;
    return true;
}

static bool reserve_blocks(solver *s, batch *b, failure *why) {
    const size_t lanes = (size_t)b->group_count * (size_t)s->backend->group_size[b->precision];
    const size_t bytes = (lanes * (size_t)b->host_rows * scalar_size(b->precision) + 63) / 64 * 64;
    if (bytes > s->block_bytes) {
        free(s->blocks);
        s->blocks = aligned_alloc(64, bytes);
        s->block_bytes = s->blocks ? bytes : 0;
    }
    b->job.data = s->blocks;
    return s->blocks || NO_MEMORY(why);
}

static lane lane_at(const batch *b, size_t width, size_t group, size_t k) {
    return (lane){b->job.data, group * (size_t)b->host_rows * width + k, width, b->precision,
                  &b->job.row};
}

static void pack(const backend *on, pass *p) {
    const size_t width = p->width, groups = (size_t)p->batch.group_count;
    bool cubic = true, noisy = false;
#pragma omp parallel for num_threads(on->host_threads) if (groups * width > WORTH_THREADS)         \
    reduction(&& : cubic) reduction(|| : noisy)
    for (size_t g = 0; g < groups; g++)
        for (size_t k = 0; k < width; k++) {
            const trial *own = &p->attempts[p->owner[g * width + k]].next;
            const lane l = lane_at(&p->batch, width, g, k);
            cubic = lane_pack(l, own, p->recipe) && cubic;
            noisy = noisy || own->point->value[PARAMETER_NOISE] > 0;
        }
    p->batch.model = cubic && !noisy ? MODEL_CUBIC : MODEL_DUFFING;
    p->batch.job.features = p->recipe->lyapunov | (noisy ? WITH_NOISE : 0);
    p->batch.instructions =
        model_instructions(p->recipe, p->batch.model == MODEL_CUBIC, p->batch.job.features);
}

/* Returns the steps taken by the orbits that stayed finite. */
static double unpack(const backend *on, pass *p, results *out) {
    double steps = 0;
    const size_t width = p->width, groups = (size_t)p->batch.group_count;
#pragma omp parallel for num_threads(on->host_threads) if (groups * width > WORTH_THREADS) reduction(+ : steps)
    for (size_t g = 0; g < groups; g++)
        for (size_t k = 0; k < p->filled[g]; k++) {
            const size_t i = p->owner[g * width + k];
            const lane l = lane_at(&p->batch, width, g, k);
            attempt *a = &p->attempts[i];
            const step_evidence evidence = lane_evidence(l, &a->next, p->recipe);
            const step_verdict verdict =
                steps_judge(&a->next.outlook, p->recipe, &evidence, a->overflows);
            const int next = p->points[i].steps == AUTOMATIC ? verdict.next : 0;
            if (next == 0)
                lane_unpack(l, &a->next, &evidence, verdict.status, p->recipe, &p->marks, out, i);
            steps += evidence.overflowed ? 0 : evidence.steps;
            a->next.steps = next;
            a->overflows += verdict.status == STATUS_ESCAPED;
        }
    return steps * p->batch.job.periods;
}

static bool climb(solver *s, pass *p, results *out, failure *why) {
#pragma omp parallel for num_threads(s->backend->host_threads) if (p->count > WORTH_THREADS)
    for (size_t i = 0; i < p->count; i++) {
        const point *own = &p->points[i];
        trial first = {own, model_outlook(p->recipe, own), own->steps};
        if (first.steps == AUTOMATIC)
            first.steps = steps_first_guess(&first.outlook, p->recipe);
        p->attempts[i] = (attempt){first, 0};
    }
    for (bool first = true;; first = false) {
        if (!form_groups(s, p, why))
            return false;
        if (p->batch.group_count == 0)
            return true;
        if (!first)
            monitor_expect(s->monitor, p->batch.steps);
        if (!reserve_blocks(s, &p->batch, why))
            return false;
        pack(s->backend, p);
        if (!s->backend->run(s->backend, &p->batch, s->monitor, why))
            return false;
        monitor_note_steps(s->monitor, unpack(s->backend, p, out));
    }
}

bool solver_run(solver *s, const recipe *r, const point *points, size_t count, results *out,
                failure *why) {
    const size_t width = (size_t)s->backend->group_size[r->precision];
    const size_t groups = count / width + MAX_TABLES + 1;
    pass p = {.recipe = r,
              .points = points,
              .count = count,
              .width = width,
              .attempts = calloc(count + 1, sizeof *p.attempts),
              .groups = calloc(groups, sizeof *p.groups),
              .owner = calloc(groups * width, sizeof *p.owner),
              .filled = calloc(groups, sizeof *p.filled)};
    if (!s->waves.entries)
        s->waves = (wave_tables){.waves = r->model->waves,
                                 .wave_count = r->model->wave_count,
                                 .method = r->method,
                                 .precision = r->precision};
    recipe_marks(r, &p.marks);
    p.batch = (batch){.job = lane_job(r, &p.marks),
                      .method = r->method,
                      .precision = r->precision,
                      .source = model_source(r->model),
                      .dimension = r->model->dimension,
                      .flow = r->model->flow,
                      .slice_limit = s->slice_limit};
    p.batch.host_rows = host_rows(s->backend, &p.batch.job);
    const bool ok = ((p.attempts && p.groups && p.owner && p.filled) || NO_MEMORY(why)) &&
                    climb(s, &p, out, why);
    free(p.attempts);
    free(p.groups);
    free(p.owner);
    free(p.filled);
    return ok;
}

void solver_free(solver *s) {
    waves_free(&s->waves);
    free(s->blocks);
    s->blocks = NULL, s->block_bytes = 0;
}
