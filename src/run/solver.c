#include "run/solver.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/timer.h"
#include "run/pass.h"

enum { TILE_BYTES = 208 << 20, WORTH_THREADS = 512, FEWEST_ROUNDS = 4 };

/* A tile is to take about this long. One that takes much longer is run in legs of this length, with
 * a checkpoint after each, unless those would then take more than a sixtieth of the time. */
#define SAVING_SECONDS 1.0
#define WORK_PER_SAVING 60

static int host_rows(const backend *b, const job *j, bool in_legs) {
    return b->in_place || in_legs ? j->row.count : j->row.outputs_end;
}

static size_t fitting_points(const backend *b, const recipe *r, bool in_legs, size_t wanted) {
    mark_list marks;
    recipe_marks(r, &marks);
    const job j = lane_job(r, &marks);
    const size_t host = (size_t)host_rows(b, &j, in_legs) * scalar_size(r->precision) +
                        sizeof(point) + sizeof(attempt) + 8 * sizeof(size_t) +
                        results_point_bytes(r);
    const size_t on_device = b->room / ((size_t)j.row.count * scalar_size(r->precision));
    const size_t tile = size_min(size_min(wanted, TILE_BYTES / host), on_device);
    const size_t unit = tile > b->round ? b->round : (size_t)b->group_size[r->precision];
    return tile > unit ? tile - tile % unit : unit;
}

size_t solver_tile(const solver *s, const recipe *r) {
    return fitting_points(s->backend, r, false, s->backend->good_tile);
}

size_t solver_tile_in_time(const solver *s, const recipe *r, double instructions) {
    const backend *b = s->backend;
    const double timely = SAVING_SECONDS * b->pace.rate[r->precision] / instructions;
    const double fewest = (double)(FEWEST_ROUNDS * b->round);
    return fitting_points(b, r, timely < fewest,
                          (size_t)fmin(fmax(timely, fewest), (double)b->good_tile));
}

static bool is_due(const pass *p, size_t i) {
    return p->attempts[i].next.steps > 0 && p->attempts[i].window == p->batch.from;
}

/* The most steps below `limit` that any point of the batch waits for, or 0. */
static int next_steps(const pass *p, int limit) {
    int steps = 0;
    for (size_t i = 0; i < p->count; i++)
        if (p->attempts[i].next.steps < limit && p->attempts[i].next.steps > steps && is_due(p, i))
            steps = p->attempts[i].next.steps;
    return steps;
}

/* A batch takes points that stand at the same window, those from checkpoints first. */
static bool form_groups(solver *s, pass *p, failure *why) {
    const size_t width = p->width;
    size_t lanes = 0;
    p->batch.steps = 0, p->batch.from = 0;
    for (size_t i = 0; i < p->count && p->batch.from == 0; i++)
        p->batch.from = p->attempts[i].window;
    for (int steps = next_steps(p, INT32_MAX); steps > 0; steps = next_steps(p, steps)) {
        const job_group group = {steps, waves_find(&s->waves, steps)};
        if (group.table < 0)
            return NO_MEMORY(why);
        for (size_t i = 0; i < p->count; i++)
            if (p->attempts[i].next.steps == steps && is_due(p, i)) {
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

static size_t block_bytes(const pass *p, int rows) {
    return (size_t)p->batch.group_count * p->width * (size_t)rows * scalar_size(p->batch.precision);
}

static bool reserve_blocks(solver *s, pass *p, bool in_legs, failure *why) {
    p->batch.host_rows = host_rows(s->backend, &p->batch.job, in_legs);
    const size_t bytes = (block_bytes(p, p->batch.host_rows) + 63) / 64 * 64;
    if (bytes > s->block_bytes) {
        free(s->blocks);
        s->blocks = aligned_alloc(64, bytes);
        s->block_bytes = s->blocks ? bytes : 0;
    }
    p->batch.job.data = s->blocks;
    if (s->blocks && in_legs) /* some rows go into the checkpoints before they are written */
        memset(s->blocks, 0, bytes);
    return s->blocks || NO_MEMORY(why);
}

static void choose_kernels(pass *p, bool cubic, bool noisy) {
    batch *b = &p->batch;
    b->model = cubic && !noisy ? MODEL_CUBIC : MODEL_DUFFING;
    b->job.features = p->recipe->lyapunov | (noisy ? WITH_NOISE : 0);
    b->instructions = model_instructions(p->recipe, b->model == MODEL_CUBIC, b->job.features);
}

static void pack(const backend *on, pass *p) {
    const size_t lanes = (size_t)p->batch.group_count * p->width;
    bool cubic = true, noisy = false;
#pragma omp parallel for num_threads(on->host_threads) if (lanes > WORTH_THREADS)                  \
    reduction(&& : cubic) reduction(|| : noisy)
    for (size_t k = 0; k < lanes; k++) {
        const trial *own = &p->attempts[p->owner[k]].next;
        cubic = lane_pack(pass_lane(p, k), own, p->recipe) && cubic;
        noisy = noisy || own->point->value[PARAMETER_NOISE] > 0;
    }
    choose_kernels(p, cubic, noisy);
}

/* The windows in the first leg, or 0 if the batch is to run in one go. The first point has to
 * speak for all, since the lanes are not yet packed. */
static long long first_leg(const solver *s, pass *p) {
    const point *first = &p->points[p->owner[0]];
    const batch *b = &p->batch;
    double coefficients[MAX_COEFFICIENTS];
    choose_kernels(p, model_coefficients(p->recipe, first, coefficients),
                   first->value[PARAMETER_NOISE] > 0);
    const double serial = (double)b->job.groups[0].steps * b->job.periods * b->instructions;
    const double seconds =
        pace_seconds(&s->backend->pace, b->precision, b->steps * b->instructions, serial);
    const bool fits =
        s->backend->in_place || block_bytes(p, b->job.row.count) <= 2 * (size_t)TILE_BYTES;
    if (s->leg_limit > 0)
        return s->leg_limit;
    if (!s->depot || (b->from == 0 && (seconds < 1.5 * SAVING_SECONDS || !fits)))
        return 0;
    /* A short first leg measures the true pace. */
    const double mean_windows = b->steps / batch_window_worth(b) / b->group_count;
    return (long long)fmax(1, mean_windows * fmin(1, SAVING_SECONDS / 2 / seconds));
}

static bool run_legs(solver *s, pass *p, long long leg, failure *why) {
    batch *b = &p->batch;
    for (;; b->from = b->until) {
        const double began = timer_now();
        b->until = leg > 0 ? b->from + leg : LLONG_MAX;
        if (!s->backend->run(s->backend, b, s->monitor, why))
            return false;
        if (batch_ends(b))
            return true;
        const double ended = timer_now();
        if (!saving_checkpoint(s->depot, p, b->until, why))
            return false;
        const double saving = timer_now() - ended;
        const double aim = fmax(SAVING_SECONDS, WORK_PER_SAVING * saving);
        monitor_note_saving(s->monitor, saving);
        if (s->leg_limit == 0)
            leg = (long long)fmax(1, (double)leg * fmin(aim / (ended - began), 16));
    }
}

/* Returns the steps taken since window `from` by the orbits that stayed finite. */
static double unpack(const backend *on, pass *p, long long from, results *out) {
    const size_t lanes = (size_t)p->batch.group_count * p->width;
    double steps = 0;
#pragma omp parallel for num_threads(on->host_threads) if (lanes > WORTH_THREADS) reduction(+ : steps)
    for (size_t k = 0; k < lanes; k++) {
        if (k % p->width >= p->filled[k / p->width])
            continue;
        const size_t i = p->owner[k];
        const lane l = pass_lane(p, k);
        attempt *a = &p->attempts[i];
        const step_evidence evidence = lane_evidence(l, &a->next, p->recipe);
        const step_verdict verdict =
            steps_judge(&a->next.outlook, p->recipe, &evidence, a->overflows);
        const int next = p->points[i].steps == AUTOMATIC ? verdict.next : 0;
        if (next == 0)
            lane_unpack(l, &a->next, &evidence, verdict.status, p->recipe, &p->marks, out, i);
        const double left =
            fmax(0, 1 - (double)from / (double)batch_windows(&p->batch, evidence.steps));
        steps += evidence.overflowed ? 0 : evidence.steps * left;
        a->next.steps = next, a->window = a->saved = 0;
        a->overflows += verdict.status == STATUS_ESCAPED;
    }
    return steps * p->batch.job.periods;
}

static bool deliver(solver *s, pass *p, const results *out, failure *why) {
    const double began = timer_now();
    const bool ok = !s->depot || saving_deliver(s->depot, p, out, s->backend->host_threads, why);
    monitor_note_saving(s->monitor, timer_now() - began);
    return ok;
}

static bool run_batch(solver *s, pass *p, results *out, double *delivered, failure *why) {
    const long long leg = first_leg(s, p), from = p->batch.from;
    /* Points that are done should not have to wait for long reruns of others. */
    if (leg > 0 || timer_now() - *delivered > SAVING_SECONDS) {
        if (!deliver(s, p, out, why))
            return false;
        *delivered = timer_now();
    }
    if (!reserve_blocks(s, p, leg > 0, why))
        return false;
    pack(s->backend, p);
    if ((from > 0 && !saving_restore(s->depot, p, why)) || !run_legs(s, p, leg, why))
        return false;
    monitor_note_steps(s->monitor, unpack(s->backend, p, from, out));
    return true;
}

/* On the rungs where the points stand: of all of them, or of those in the batch. */
static double steps_left(const pass *p, bool in_batch) {
    double steps = 0;
    for (const attempt *a = p->attempts; a < p->attempts + p->count; a++)
        if (a->next.steps > 0 && (!in_batch || a->window == p->batch.from)) {
            const double windows = (double)batch_windows(&p->batch, a->next.steps);
            steps += a->next.steps * fmax(0, 1 - (double)a->window / windows);
        }
    return steps * p->batch.job.periods;
}

static bool climb(solver *s, pass *p, results *out, failure *why) {
    double delivered = timer_now();
#pragma omp parallel for num_threads(s->backend->host_threads) if (p->count > WORTH_THREADS)
    for (size_t i = 0; i < p->count; i++) {
        const point *own = &p->points[i];
        trial first = {own, model_outlook(p->recipe, own), own->steps};
        if (first.steps == AUTOMATIC)
            first.steps = steps_first_guess(&first.outlook, p->recipe);
        p->attempts[i] = (attempt){.next = first};
    }
    double expected = steps_left(p, false); /* the monitor knows of the first guesses */
    if (s->depot && s->depot->checkpointed && !saving_find_checkpoints(s->depot, p, why))
        return false;
    while (form_groups(s, p, why)) {
        const batch *b = &p->batch;
        if (b->group_count == 0)
            return deliver(s, p, out, why);
        const double left = steps_left(p, false);
        monitor_expect(s->monitor, left - expected);
        expected = left - steps_left(p, true);
        if (!run_batch(s, p, out, &delivered, why))
            return false;
    }
    return false;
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
