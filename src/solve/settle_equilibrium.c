/* A flow has settled once it is next to an equilibrium whose eigenvalues all decay. The rest of its
 * run is then that of the linearised flow. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "solve/crossings.h"
#include "solve/settle.h"

#define NEAR 1e-7
#define LEAST_DAMPING 1e-6 /* of a mode, as a share of its frequency */
#define LONGEST 0x1p50     /* run, in the times of the fastest mode */
#define STANDING 1e-5      /* how far the last speed would go in the whole run */
#define LAST_DIGITS (4 * DBL_EPSILON)

enum { NEWTON_ROUNDS = 4 };

/* The Jacobian and the offset have the variables in units of their sizes. */
typedef struct {
    point at; /* which starts at the equilibrium */
    double size[MAX_MATRIX_DIM], jacobian[MAX_ENTRIES], offset[MAX_MATRIX_DIM];
    double last_offset[MAX_MATRIX_DIM]; /* at the end of the run */
    multiplier_list rates;
    double now, left; /* times */
} equilibrium;

static void flow_over(const equilibrium *e, int n, double time, double *map) {
    const int squarings = matrix_exponential(n, e->jacobian, time, map);
    matrix_power(n, map, 1LL << squarings, map);
}

static void offset_after(const equilibrium *e, int n, double time, double *offset) {
    double step[MAX_ENTRIES];
    flow_over(e, n, time, step);
    matrix_multiply(n, 1, step, e->offset, offset);
}

static bool locate(equilibrium *e, const run_spec *r, const double *state) {
    const int n = r->model->dimension;
    for (int round = 0;; round++) {
        double step[MAX_MATRIX_DIM];
        if (!model_jacobian(r->model, &e->at, e->jacobian, step))
            return false;
        matrix_in_units(n, e->jacobian, e->size, e->jacobian);
        for (int i = 0; i < n; i++)
            step[i] /= -e->size[i];
        if (!matrix_solve(n, 1, e->jacobian, step) ||
            matrix_norm(n, step) > fmax(NEAR, settle_precision(r)))
            return false;
        if (round == NEWTON_ROUNDS)
            break;
        settle_correct(n, step, e->size, e->at.start);
    }
    settle_difference(r->model, state, e->at.start, e->size, e->offset);
    return true;
}

static bool find(equilibrium *e, const pass *p, size_t k) {
    const run_spec *r = &p->spec;
    const lane l = pass_lane(p, k);
    const int n = r->model->dimension;
    double state[MAX_MATRIX_DIM], speed[MAX_MATRIX_DIM];
    lane_get_rows(l, l.row->state, n, state);
    lane_sizes(l, &p->spec, e->size);
    point_copy(p->spec.model, &e->at, p->attempts[p->owner[k]].next.point);
    point_start_at(&e->at, r->model, state);
    if (!locate(e, r, state) || settle_lies_on_kink(p, k, e->at.start, e->size))
        return false;
    e->now = spec_moment(r, flow_position(p, l)), e->left = r->early_time + r->time - e->now;
    stability_of_equilibrium(n, e->jacobian, &e->rates);
    for (int i = 0; i < n; i++)
        if (!(-e->rates.real[i] >
              LEAST_DAMPING * fabs(e->rates.imaginary[i]) + LEAST_DAMPING / r->time))
            return false;
    if (matrix_norm(n * n, e->jacobian) * r->time > LONGEST)
        return false;
    offset_after(e, n, e->left, e->last_offset);
    matrix_multiply(n, 1, e->jacobian, e->last_offset, speed);
    return matrix_norm(n, speed) * r->time < STANDING;
}

static void continue_history(const equilibrium *e, const pass *p, lane l) {
    const int n = p->spec.model->dimension;
    double unit[MAX_MATRIX_DIM], jacobian[MAX_ENTRIES], step[MAX_ENTRIES], time = e->now;
    frame f;
    powers steps;
    settle_frame(p, l, &f, unit);
    for (int i = 0; i < n; i++)
        unit[i] /= e->size[i];
    matrix_in_units(n, e->jacobian, unit, jacobian);
    for (int h = 0; h < p->marks.estimates; h++) {
        const int mark = p->marks.history[h];
        const double due = spec_moment(&p->spec, p->marks.period[mark]);
        if (due <= time)
            continue;
        const int squarings = matrix_exponential(n, jacobian, due - time, step);
        powers_start(&steps, n, step);
        frame_repeat(&f, &steps,
                     1LL << (squarings < MAX_SQUARINGS ? squarings : MAX_SQUARINGS - 1));
        settle_mark(p, l, mark, &f);
        time = due;
    }
}

static void put_state(const equilibrium *e, int n, const double *offset, lane l, int row) {
    for (int i = 0; i < n; i++)
        lane_set(l, row + i, e->at.start[i] + offset[i] * e->size[i]);
}

/* Rounding keeps a whole run a few last digits away. The next link of a chain needs those to leave
 * an equilibrium that has turned unstable. */
static void keep_last_digits(const equilibrium *e, int n, lane l) {
    for (int i = 0; i < n; i++) {
        const double at = e->at.start[i], away = LAST_DIGITS * fabs(at);
        if (e->offset[i] != 0 && fabs(lane_cell(l, l.row->state + i) - at) < away)
            lane_set(l, l.row->state + i, at + copysign(away, e->offset[i]));
    }
}

static void put_orbit(const equilibrium *e, const run_spec *r, int closing, lane l) {
    const int n = r->model->dimension, samples = (int)extent_size(r, EXTENT_TRAJECTORY);
    const double spacing = r->time / r->periods / r->samples;
    double offset[MAX_MATRIX_DIM], step[MAX_ENTRIES];
    if (samples > 0) {
        offset_after(e, n, fmax(e->left - samples * spacing, 0), offset);
        flow_over(e, n, spacing, step);
    }
    for (int k = 0; k < samples; k++) {
        matrix_multiply(n, 1, step, offset, offset);
        put_state(e, n, offset, l, l.row->trajectory + k * n);
    }
    put_state(e, n, e->last_offset, l, l.row->state);
    if (r->chained)
        keep_last_digits(e, n, l);
    for (int i = 0; samples > 0 && i < n; i++)
        lane_set(l, l.row->trajectory + (samples - 1) * n + i, lane_cell(l, l.row->state + i));
    offset_after(e, n, fmax(e->left - r->time / r->periods * closing, 0), offset);
    lane_set(l, l.row->amplitude,
             fmax(fabs(lane_cell(l, l.row->state)), fabs(e->at.start[0] + offset[0] * e->size[0])));
    lane_set(l, l.row->speed, 0);
}

/* What the probes of a fixed step would have added. */
static void continue_evidence(const equilibrium *e, const pass *p, const trial *t, lane l) {
    const job *j = &p->batch.job;
    const double h = trial_step(t, &p->spec),
                 stiffness = spec_forecast(&p->spec, &e->at).stiffest * h * h;
    const double weight = (j->periods - j->end) * ceil((double)t->steps / j->window);
    double trace = 0;
    for (int i = 0; i < p->spec.model->dimension; i++)
        trace += e->rates.real[i];
    lane_set(l, l.row->stiffness_max, fmax(lane_cell(l, l.row->stiffness_max), stiffness));
    lane_set(l, l.row->stiffness_sum,
             lane_cell(l, l.row->stiffness_sum) + cube(stiffness) * weight);
    lane_set(l, l.row->trace_sum, lane_cell(l, l.row->trace_sum) + trace * weight);
    lane_set(l, l.row->probe_weight, lane_cell(l, l.row->probe_weight) + weight);
}

/* An orbit that spirals in goes on turning, ever closer to the equilibrium. */
static double turns_to_come(const equilibrium *e, const model *m) {
    const bool at_turns = m->section.kind == AT_MAXIMA || m->section.kind == AT_MINIMA;
    return at_turns ? floor(fabs(e->rates.imaginary[0]) * e->left / FULL_TURN) : 0;
}

static void try_to_end(pass *p, size_t k, const detour *closed, size_t i) {
    const run_spec *r = &p->spec;
    const lane l = pass_lane(p, k);
    const int n = r->model->dimension;
    equilibrium e;
    if (!find(&e, p, k))
        return;
    if (r->lyapunov)
        continue_history(&e, p, l);
    if (!r->method->adaptive)
        continue_evidence(&e, p, &p->attempts[p->owner[k]].next, l);
    flow_extend_steps(p, l);
    crossings_extend(closed, i, p, l, turns_to_come(&e, r->model), 1, e.at.start);
    put_orbit(&e, r, p->batch.job.closing, l);
    settle_point(p, k, e.rates.real, 1,
                 (settlement){.time_run = e.now,
                              .error = 1e-12 * matrix_norm(n * n, e.jacobian),
                              .lacks_detail = spec_trajectory_time(r) > e.left});
}

/* An event may wait for a variable to get closer yet. */
bool settle_equilibria(solver *s, pass *p, size_t *lanes, size_t count, failure *why) {
    if (p->spec.model->system->event_count > 0)
        return true;
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < count; i++) {
        equilibrium e;
        lanes[i] = find(&e, p, lanes[i]) ? lanes[i] : NO_LANE;
    }
    count = settle_drop_lanes(lanes, count);
    const size_t room = crossings_room(p);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += room) {
        const size_t taken = size_min(room, count - first);
        detour d;
        ok = crossings_locate(&d, s, p, lanes + first, taken, why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (taken > WORTH_THREADS)
        for (size_t i = 0; i < (ok ? taken : 0); i++)
            try_to_end(p, lanes[first + i], &d, i);
        detour_free(&d);
    }
    return ok;
}
