/* A flow has settled on a cycle once its crossings repeat, its multipliers but the trivial one
 * decay, and its cycle time is known so well that the phase at the end of the run is too. That
 * takes adaptive steps, which can end anywhere, and the Jacobians. */
#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "solve/crossings.h"
#include "solve/settle.h"

#define BOUNDED 3.0 /* e-folds in a batch: more is chaos, or not yet a cycle */
#define LEAST_DECAY 1e-3
#define TRIVIAL 1e-4 /* the distance of that multiplier from 1 */
#define STATE_ERROR 3e-7

/* The copies of a lane that run side by side, each for its own time. */
enum { ONCE_ROUND, TO_THE_END, TO_THE_SAMPLES, COPIES };

typedef struct {
    size_t lane;
    int period;
    double time, time_error, gap; /* of the cycle */
    double left;                  /* of the run */
    double start[MAX_MATRIX_DIM]; /* of its trajectory */
    bool settled;
} cycle;

static bool has_stopped_growing(const pass *p, lane l) {
    const mark_list *marks = &p->marks;
    int b = 0;
    while (b + 1 < marks->batches &&
           marks->batch_end[b + 1] < lane_cell(l, p->batch.job.own.next_mark))
        b++;
    const double before = b > 0 ? lane_cell(l, l.row->marks + marks->batch_end[b - 1]) : 0;
    return fabs(lane_cell(l, l.row->marks + marks->batch_end[b]) - before) < BOUNDED;
}

static double section_gap(const pass *p, lane l, int age, const double *size) {
    const int n = p->spec.model->dimension;
    double last[MAX_MATRIX_DIM], earlier[MAX_MATRIX_DIM];
    lane_get_rows(l, l.row->sections, n, last);
    lane_get_rows(l, l.row->sections + age * n, n, earlier);
    return settle_distance(p->spec.model, last, earlier, size);
}

/* From the two halves of the stretch over which the crossings repeat. Leaves the period 0 if there
 * is none. The sections that it gives the lane count only if that settles. */
static void time_cycle(cycle *c, const pass *p, const detour *d, size_t i) {
    const lane l = detour_lane(d, i), paused = pass_lane(p, c->lane);
    const int n = p->spec.model->dimension, period = (int)lane_cell(l, l.row->period);
    const double known = fmin(lane_cell(l, l.row->crossings), 2 * MAX_PERIOD);
    double size[MAX_MATRIX_DIM], more = 0;
    lane_sizes(paused, &p->spec, size);
    int half = 0;
    while (period > 0 && 2 * (half + 1) * period < known &&
           section_gap(p, l, 2 * (half + 1) * period, size) <= settle_precision(&p->spec))
        half++;
    if (half == 0)
        return;
    const double middle = crossing_time(d, i, half * period, n);
    c->period = period, c->gap = section_gap(p, l, period, size);
    c->time = (crossing_time(d, i, 0, n) - middle) / half;
    c->time_error = fabs((middle - crossing_time(d, i, 2 * half * period, n)) / half - c->time);
    c->left = p->spec.time - lane_cell(paused, p->batch.job.own.time);
    for (int age = 0; age < period; age++)
        more += floor((p->spec.time - crossing_time(d, i, age, n)) / c->time);
    crossings_extend(d, i, p, paused, more, period, NULL);
    lane_copy(paused, paused.row->speed, l, l.row->speed, 1);
}

static void plan_laps(detour *d, const pass *p, int samples) {
    run_spec r = spec_onward(&p->spec, 1);
    r.lap = true, r.lyapunov = p->spec.lyapunov, r.trajectory = 1, r.samples = samples;
    detour_plan(d, p, &r);
}

static void set_duration(const detour *d, size_t i, double time) {
    const lane l = detour_lane(d, i);
    lane_set(l, l.row->step, time / d->groups->steps);
}

/* The shortest time to the same phase that is not next to nothing. */
static double same_phase(const cycle *c, double time) {
    const double part = fmod(fmax(time, 0), c->time);
    return part < c->time / 1024 ? part + c->time : part;
}

static double speed_at(const pass *p, const cycle *c, lane l, int row, const double *unit) {
    const int n = p->spec.model->dimension;
    double jacobian[MAX_ENTRIES], rates[MAX_MATRIX_DIM];
    point at;
    point_copy(p->spec.model, &at, p->attempts[p->owner[c->lane]].next.point);
    lane_get_rows(l, row, n, at.start);
    if (!model_jacobian(p->spec.model, &at, jacobian, rates))
        return NAN;
    for (int i = 0; i < n; i++)
        rates[i] /= unit[i];
    return matrix_norm(n, rates);
}

/* The first vector lies along the flow, and so has the length of the rates. */
static void continue_history(const cycle *c, const pass *p, lane round) {
    const run_spec *r = &p->spec;
    const lane l = pass_lane(p, c->lane);
    double unit[MAX_MATRIX_DIM];
    frame f;
    settle_frame(p, l, &f, unit);
    const double growth = frame_length(&f, 0) - lane_cell(l, l.row->origin);
    const double speed = speed_at(p, c, l, l.row->state, unit);
    for (int h = 0; h < p->marks.estimates; h++) {
        const int mark = p->marks.history[h];
        const double ahead =
            c->left - r->time * (spec_length(r) - p->marks.period[mark]) / r->periods;
        if (mark < lane_cell(l, p->batch.job.own.next_mark))
            continue;
        const int sample =
            (int)fmod(floor(ahead / c->time * MAX_SAMPLES + 0.5) + MAX_SAMPLES - 1, MAX_SAMPLES);
        const double ratio =
            speed_at(p, c, round, round.row->trajectory + sample * r->model->dimension, unit) /
            speed;
        lane_set(l, l.row->marks + mark,
                 growth + (ratio > 0 && isfinite(ratio) ? same_log(ratio) : 0));
    }
}

static bool is_stable(const cycle *c, const pass *p, lane round, double *growths, double *error) {
    const int n = p->spec.model->dimension;
    double monodromy[MAX_ENTRIES];
    multiplier_list found;
    lane_get_rows(round, round.row->monodromy, n * n, monodromy);
    stability_of_cycle(n, monodromy, NAN, &found);
    const double off = fabs(found.real[0] - 1) + fabs(found.imaginary[0]);
    if (!(off < TRIVIAL) || !settle_growths(p, &found, lane_volume_growth(round, n), growths))
        return false;
    const double decay = n > 1 ? 1 - same_exp(growths[1]) : 1;
    growths[0] = 0, *error = (off + p->spec.tolerance) / c->time;
    return decay > LEAST_DECAY && c->gap <= decay * fmax(STATE_ERROR, settle_precision(&p->spec));
}

/* A variable that is dying out has not arrived at its own scale, and a switch may be waiting for
 * it. */
static bool comes_back(const model *m, const double *from, const double *to, const double *size,
                       double allowed) {
    bool back = settle_distance(m, from, to, size) <= allowed;
    for (int i = 0; i < m->dimension; i++)
        back = back &&
               (m->angles >> i & 1 || fabs(to[i] - from[i]) <= LEAST_DECAY / 2 * fabs(from[i]));
    return back;
}

static void try_to_end(cycle *c, pass *p, const detour *d, size_t first) {
    const run_spec *r = &p->spec;
    const lane l = pass_lane(p, c->lane), round = detour_lane(d, first + ONCE_ROUND);
    const lane end = detour_lane(d, first + TO_THE_END),
               early = detour_lane(d, first + TO_THE_SAMPLES);
    const int n = r->model->dimension;
    const double allowed = fmax(STATE_ERROR, settle_precision(r));
    double size[MAX_MATRIX_DIM], from[MAX_MATRIX_DIM], to[MAX_MATRIX_DIM], growths[MAX_MATRIX_DIM],
        error = 0;
    lane_sizes(l, &p->spec, size);
    lane_get_rows(l, l.row->state, n, from);
    lane_get_rows(round, round.row->state, n, to);
    if (!comes_back(r->model, from, to, size, allowed) ||
        settle_lies_on_kink(p, c->lane, from, size) || !is_stable(c, p, round, growths, &error) ||
        !(c->time_error * c->left / c->time * speed_at(p, c, end, end.row->state, size) <= allowed))
        return;
    continue_history(c, p, round);
    flow_extend_steps(p, l);
    lane_copy(l, l.row->state, end, end.row->state, n);
    lane_copy(l, l.row->amplitude, round, round.row->amplitude, 1);
    lane_set(l, l.row->period, c->period);
    lane_set(l, l.row->cycle_time, c->time);
    lane_get_rows(early, early.row->state, n, c->start);
    const double laps = c->time + same_phase(c, c->left);
    c->settled = true;
    settle_point(p, c->lane, growths, c->time,
                 (settlement){r->early_time + r->time - c->left + fmin(laps, c->left), error,
                              spec_trajectory_time(r) > c->left});
}

static bool run_laps(solver *s, pass *p, cycle *all, size_t count, size_t *lanes, failure *why) {
    detour d;
    plan_laps(&d, p, MAX_SAMPLES);
    for (size_t k = 0; k < count * COPIES; k++)
        lanes[k] = all[k / COPIES].lane;
    bool ok = detour_fill(&d, s, p, lanes, count * COPIES, p->batch.job.row.inputs_end, why);
    for (size_t i = 0; ok && i < count; i++) {
        const cycle *c = &all[i];
        set_duration(&d, i * COPIES + ONCE_ROUND, c->time);
        set_duration(&d, i * COPIES + TO_THE_END, same_phase(c, c->left));
        set_duration(&d, i * COPIES + TO_THE_SAMPLES,
                     same_phase(c, c->left - spec_trajectory_time(&p->spec)));
    }
    ok = ok && detour_run(&d, s, why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? count : 0); i++)
        try_to_end(&all[i], p, &d, i * COPIES);
    detour_free(&d);
    return ok;
}

static bool run_trajectories(solver *s, pass *p, const cycle *all, size_t count, size_t *lanes,
                             failure *why) {
    const int n = p->spec.model->dimension, samples = (int)extent_size(&p->spec, EXTENT_TRAJECTORY);
    detour d;
    plan_laps(&d, p, samples);
    for (size_t i = 0; i < count; i++)
        lanes[i] = all[i].lane;
    bool ok = detour_fill(&d, s, p, lanes, count, p->batch.job.row.inputs_end, why);
    for (size_t i = 0; ok && i < count; i++) {
        lane_set_rows(detour_lane(&d, i), d.batch.job.row.state, n, all[i].start);
        set_duration(&d, i, spec_trajectory_time(&p->spec));
    }
    ok = ok && detour_run(&d, s, why);
    for (size_t i = 0; ok && i < count; i++) {
        const lane l = pass_lane(p, all[i].lane);
        lane_copy(l, l.row->trajectory, detour_lane(&d, i), d.batch.job.row.trajectory,
                  (samples - 1) * n);
        lane_copy(l, l.row->trajectory + (samples - 1) * n, l, l.row->state, n);
    }
    detour_free(&d);
    return ok;
}

static size_t keep_cycles(cycle *all, size_t count, bool settled) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i].period > 0 && all[i].settled == settled)
            all[kept++] = all[i];
    return kept;
}

static bool try_lanes(solver *s, pass *p, const size_t *lanes, size_t count, failure *why) {
    cycle *all = calloc(count, sizeof *all);
    size_t *copied = malloc(count * COPIES * sizeof *copied);
    detour d = {0};
    bool ok = ((all && copied) || NO_MEMORY(why)) && crossings_locate(&d, s, p, lanes, count, why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? count : 0); i++) {
        all[i].lane = lanes[i];
        time_cycle(&all[i], p, &d, i);
    }
    detour_free(&d);
    if (ok && (count = keep_cycles(all, count, false)) > 0)
        ok = run_laps(s, p, all, count, copied, why);
    if (ok && (count = keep_cycles(all, count, true)) > 0 && p->spec.trajectory > 0)
        ok = run_trajectories(s, p, all, count, copied, why);
    free(all);
    free(copied);
    return ok;
}

bool settle_flow_cycles(solver *s, pass *p, size_t *lanes, size_t count, failure *why) {
    if (!p->spec.method->adaptive || !(p->spec.lyapunov & WITH_JACOBIAN))
        return true;
    for (size_t i = 0; i < count; i++)
        lanes[i] = has_stopped_growing(p, pass_lane(p, lanes[i])) ? lanes[i] : NO_LANE;
    count = settle_drop_lanes(lanes, count);
    const size_t room = crossings_room(p) / COPIES + 1;
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += room)
        ok = try_lanes(s, p, lanes + first, size_min(room, count - first), why);
    return ok;
}
