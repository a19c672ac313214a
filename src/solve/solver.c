#include "solve/solver.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/timer.h"
#include "solve/ladder.h"
#include "solve/pauses.h"
#include "solve/settle.h"

enum { TILE_BYTES = 208 << 20, FEWEST_ROUNDS = 4 };

/* A tile is to take about this long. One that takes much longer is run in intervals of this length,
 * with a checkpoint after each, unless those would then take more than a sixtieth of the time. */
#define SAVING_SECONDS 1.0
#define WORK_PER_SAVING 60
#define SETTLING_GAIN 4 /* as is usual: the few points that run on should still fill vectors */

static int host_rows(const backend *b, const run_spec *r, const job *j, bool checkpointed) {
    return b->in_place || checkpointed || pauses_reach_closing(r, j) ? j->row.count
                                                                     : j->row.outputs_end;
}

static size_t fitting_by_method(const backend *b, const run_spec *r, bool checkpointed,
                                size_t wanted) {
    mark_list marks;
    spec_marks(r, &marks);
    const job j = lane_job(r, &marks);
    column_list columns;
    columns_make(&columns, r, false);
    const size_t host = (size_t)host_rows(b, r, &j, checkpointed) * scalar_size(r->precision) +
                        point_bytes(r->model) + sizeof(attempt) + 8 * sizeof(size_t) +
                        columns.solved_bytes;
    const size_t on_device =
        backend_share(b, b->room) / ((size_t)j.row.count * scalar_size(r->precision));
    const size_t tile = size_min(size_min(wanted, backend_share(b, TILE_BYTES) / host), on_device);
    const size_t unit = backend_tile_unit(b, r->precision, tile);
    return tile > unit ? tile - tile % unit : unit;
}

static size_t fitting_points(const backend *b, const run_spec *r, bool checkpointed,
                             size_t wanted) {
    for (const method *m = r->method; m; m = spec_fallback(r, m)) {
        const run_spec own = spec_by(r, m);
        wanted = fitting_by_method(b, &own, checkpointed, wanted);
    }
    return wanted;
}

size_t solver_tile(const solver *s, const run_spec *r) {
    return fitting_points(s->backend, r, false, s->backend->good_tile);
}

size_t solver_tile_in_time(const solver *s, const run_spec *r, double instructions) {
    const backend *b = s->backend;
    const double timely = SAVING_SECONDS * b->pace.rate[r->precision] / instructions *
                          (r->settles ? SETTLING_GAIN : 1);
    const double fewest = (double)(FEWEST_ROUNDS * b->round);
    const size_t wanted = (size_t)fmin(fmax(timely, fewest), (double)b->good_tile);
    /* Where checkpoints would leave most of a GPU idle, as long histories do, it goes without. */
    return size_max(fitting_points(b, r, timely < fewest, wanted),
                    fitting_points(b, r, false, size_min(wanted, b->round)));
}

static bool is_due(const pass *p, size_t i) {
    const attempt *a = &p->attempts[i];
    return a->next.steps > 0 && a->window == p->from && a->next.method == p->spec.method &&
           a->next.cuts == p->cuts && a->next.ring == p->spec.ring;
}

/* The most steps below `limit` that any point of the batch waits for, or 0. */
static int next_steps(const pass *p, int limit) {
    int steps = 0;
    for (size_t i = 0; i < p->count; i++)
        if (p->attempts[i].next.steps < limit && p->attempts[i].next.steps > steps && is_due(p, i))
            steps = p->attempts[i].next.steps;
    return steps;
}

static bool is_earlier(const trial *a, const trial *b) {
    return a->cuts != b->cuts ? a->cuts > b->cuts : a->method < b->method;
}

/* A batch takes points that stand at the same window of one method and length: those from
 * checkpoints first, and else those that others may yet join. */
static void choose_batch(pass *p) {
    const attempt *first = NULL;
    for (const attempt *a = p->attempts; a < p->attempts + p->count && !(first && first->window);
         a++)
        if (a->next.steps > 0 && (!first || a->window > 0 || is_earlier(&a->next, &first->next)))
            first = a;
    p->spec = first ? attempt_spec(p, first) : *p->whole, p->cuts = first ? first->next.cuts : 0;
    spec_marks(&p->spec, &p->marks);
    p->batch.job = lane_job(&p->spec, &p->marks);
    p->batch.kernels = spec_kernels(&p->spec, false, false);
    p->batch.steps = 0, p->from = first ? first->window : 0;
}

/* A tile is sized for the usual ring. Points that need a longer one go a few at a time. */
static size_t lanes_with_room(const backend *b, const pass *p) {
    const size_t bytes = (size_t)p->batch.job.row.count * sizeof(double);
    const size_t most = (b->in_place ? TILE_BYTES : backend_share(b, b->room)) / bytes;
    return p->spec.ring > p->whole->ring ? size_max(most / p->width, 1) * p->width : SIZE_MAX;
}

static bool form_groups(solver *s, pass *p, failure *why) {
    const size_t width = p->width;
    size_t lanes = 0;
    choose_batch(p);
    const size_t room = lanes_with_room(s->backend, p);
    for (int steps = next_steps(p, INT32_MAX); steps > 0; steps = next_steps(p, steps)) {
        const job_group group = {steps,
                                 p->spec.method->nodes == 0 ? 0 : waves_find(&s->waves, steps)};
        if (group.table < 0)
            return NO_MEMORY(why);
        for (size_t i = 0; i < p->count && lanes < room; i++)
            if (p->attempts[i].next.steps == steps && is_due(p, i)) {
                p->groups[lanes / width] = group;
                p->filled[lanes / width] = lanes % width + 1;
                p->owner[lanes++] = i;
                p->attempts[i].ended = false, p->attempts[i].settled = (settlement){0};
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

static size_t block_bytes(const pass *p, int rows) {
    return pass_lanes(p) * (size_t)rows * scalar_size(p->batch.kernels.precision);
}

void *blocks_reserve(block_memory *m, size_t bytes) {
    if (bytes > m->bytes) {
        free(m->data);
        m->data = array_allocate(bytes);
        m->bytes = m->data ? bytes : 0;
    }
    return m->data;
}

static bool reserve_blocks(solver *s, pass *p, bool checkpointed, failure *why) {
    p->batch.host_rows = host_rows(s->backend, &p->spec, &p->batch.job, checkpointed);
    const size_t bytes = block_bytes(p, p->batch.host_rows);
    void *data = p->batch.job.data = blocks_reserve(&s->blocks, bytes);
    if (data && checkpointed) /* some rows go into the checkpoints before they are written */
        memset(data, 0, bytes);
    return data || NO_MEMORY(why);
}

static void choose_kernels(pass *p, bool simplest, bool noisy) {
    batch *b = &p->batch;
    b->kernels = spec_kernels(&p->spec, simplest, noisy);
    b->job.features = b->kernels.features;
    b->instructions = spec_instructions(&p->spec, &b->kernels);
}

static void pack(const backend *on, pass *p) {
    const size_t lanes = pass_lanes(p);
    bool simplest = true, noisy = false;
#pragma omp parallel for num_threads(on->host_threads) if (lanes > WORTH_THREADS)                  \
    reduction(&& : simplest) reduction(|| : noisy)
    for (size_t k = 0; k < lanes; k++) {
        const trial *own = &p->attempts[p->owner[k]].next;
        simplest = lane_pack(pass_lane(p, k), own, &p->spec) && simplest;
        if (p->spec.ring > 0)
            lane_pack_past(pass_lane(p, k), &p->batch.job.past, own, &p->spec);
        noisy = noisy || own->point->noise > 0;
    }
    choose_kernels(p, simplest, noisy);
}

/* The windows in the first interval, or 0 if the batch is to run in one go. The first point has to
 * speak for all, since the lanes are not yet packed. */
static long long first_interval(const solver *s, pass *p) {
    const point *first = points_at(p->points, p->owner[0]);
    const batch *b = &p->batch;
    double coefficients[MAX_COEFFICIENTS];
    choose_kernels(p, p->spec.model->rules->coefficients(p->spec.model, first, coefficients),
                   first->noise > 0);
    const double serial = (double)b->job.groups[0].steps * b->job.periods * b->instructions;
    const double seconds =
        pace_seconds(&s->backend->pace, b->kernels.precision, b->steps * b->instructions, serial);
    const bool fits =
        s->backend->in_place || block_bytes(p, b->job.row.count) <= 2 * (size_t)TILE_BYTES;
    if (!s->sink || s->sink->format.cell_bytes == 0 || p->spec.ring > p->whole->ring)
        return 0;
    if (s->interval_limit > 0)
        return s->interval_limit;
    /* How long adaptive steps will take is not known ahead. */
    if (p->from == 0 && ((seconds < 1.5 * SAVING_SECONDS && !b->kernels.adaptive) || !fits))
        return 0;
    /* A short first interval measures the true pace. */
    if (b->kernels.adaptive)
        return (long long)fmax(1, serial / b->instructions / b->job.window * SAVING_SECONDS / 2 /
                                      seconds);
    const double mean_windows = b->steps / batch_window_worth(b) / b->group_count;
    return (long long)fmax(1, mean_windows * fmin(1, SAVING_SECONDS / 2 / seconds));
}

static bool run_intervals(solver *s, pass *p, long long *interval, failure *why) {
    batch *b = &p->batch;
    for (;; b->from = b->until) {
        const double began = timer_now();
        b->until = *interval > 0 ? b->from + *interval : LLONG_MAX;
        if (!s->backend->run(s->backend, b, s->monitor, why))
            return false;
        if (batch_ends_part(b))
            return true;
        const double ended = timer_now();
        if (!saving_checkpoint(s->sink, p, b->until, why))
            return false;
        const double saving = timer_now() - ended;
        const double aim = fmax(SAVING_SECONDS, WORK_PER_SAVING * saving);
        monitor_add(s->monitor, SECONDS_SAVING, saving);
        if (s->interval_limit == 0)
            *interval = (long long)fmax(1, (double)*interval * fmin(aim / (ended - began), 16));
    }
}

static bool deliver(solver *s, pass *p, const results *out, failure *why) {
    const double began = timer_now();
    const bool ok = !s->sink || saving_deliver(s->sink, p, out, s->backend->host_threads, why);
    monitor_add(s->monitor, SECONDS_SAVING, timer_now() - began);
    return ok;
}

/* Points that are done should not have to wait for long runs of others. */
static bool deliver_if_due(solver *s, pass *p, const results *out, bool waits, double *delivered,
                           failure *why) {
    if (!waits && timer_now() - *delivered <= SAVING_SECONDS)
        return true;
    const bool ok = deliver(s, p, out, why);
    *delivered = timer_now();
    return ok;
}

static bool run_part(solver *s, pass *p, long long *interval, results *out, failure *why) {
    if (!run_intervals(s, p, interval, why))
        return false;
    const bool last = batch_ends(&p->batch);
    return (last || settle_batch(s, p, why)) && conclude_batch(s, p, out, why) &&
           (last || pause_regroup(p, s->backend->host_threads, why));
}

static bool run_batch(solver *s, pass *p, results *out, double *delivered, failure *why) {
    long long interval = first_interval(s, p);
    if (!reserve_blocks(s, p, interval > 0, why))
        return false;
    pack(s->backend, p);
    part_enter(p, part_of(p->from), window_in_part(p->from));
    if (p->from > 0 && !saving_restore(s->sink, p, why))
        return false;
    while (deliver_if_due(s, p, out, interval > 0, delivered, why) &&
           run_part(s, p, &interval, out, why)) {
        if (p->batch.job.end == p->batch.job.periods || p->batch.group_count == 0)
            return true;
        part_enter(p, p->part + 1, 0);
    }
    return false;
}

/* With the steps that the points have now: of all of them, or of those in the batch. */
static double steps_left(const pass *p, bool in_batch) {
    double steps = 0;
    for (const attempt *a = p->attempts; a < p->attempts + p->count; a++)
        if (a->next.steps > 0 && (!in_batch || is_due(p, (size_t)(a - p->attempts)))) {
            steps += a->next.steps *
                     (target_length(p->whole, a->next.cuts) - attempt_periods_saved(p, a));
        }
    return steps;
}

static bool solve_all(solver *s, pass *p, results *out, failure *why) {
    double delivered = timer_now();
#pragma omp parallel for num_threads(s->backend->host_threads) if (p->count > WORTH_THREADS)
    for (size_t i = 0; i < p->count; i++)
        p->attempts[i] = (attempt){.next = ladder_first(p->whole, points_at(p->points, i))};
    /* The monitor knows of the first guesses. */
    double expected = p->whole->lap ? 0 : steps_left(p, false);
    const int pilot = target_pilot(p->whole);
    for (size_t i = 0; pilot > 0 && i < p->count; i++)
        p->attempts[i].next.cuts = pilot;
    if (s->sink && s->sink->checkpointed && !saving_find_checkpoints(s->sink, p, why))
        return false;
    while (form_groups(s, p, why)) {
        const batch *b = &p->batch;
        if (b->group_count == 0)
            return deliver(s, p, out, why);
        const double left = steps_left(p, false);
        monitor_add(s->monitor, STEPS_EXPECTED, left - expected);
        expected = left - steps_left(p, true);
        if (!run_batch(s, p, out, &delivered, why))
            return false;
    }
    return false;
}

bool solver_run(solver *s, const run_spec *r, point_list points, size_t count, results *out,
                failure *why) {
    const size_t width = (size_t)s->backend->group_size[r->precision];
    const size_t groups = count / width + MAX_TABLES + 1;
    pass p = {.whole = r,
              .points = points,
              .count = count,
              .width = width,
              .attempts = array_allocate((count + 1) * sizeof *p.attempts),
              .groups = calloc(groups, sizeof *p.groups),
              .owner = calloc(groups * width, sizeof *p.owner),
              .filled = calloc(groups, sizeof *p.filled)};
    if (!s->waves.entries)
        s->waves = (wave_tables){.waves = r->model->lowered.waves,
                                 .wave_count = r->model->lowered.wave_count,
                                 .method = r->method,
                                 .precision = r->precision};
    p.batch =
        (batch){.pairs = !r->model->kind->segmented && !spec_is_tallied(r) && !r->method->driver,
                .group_size = (int)width,
                .slice_limit = s->slice_limit};
    const bool ok = ((p.attempts && p.groups && p.owner && p.filled) || NO_MEMORY(why)) &&
                    solve_all(s, &p, out, why);
    free(p.attempts);
    free(p.groups);
    free(p.owner);
    free(p.filled);
    return ok;
}

void solver_free(solver *s) {
    waves_free(&s->waves);
    free(s->blocks.data);
    free(s->detour_blocks.data);
    s->blocks = s->detour_blocks = (block_memory){0};
}
