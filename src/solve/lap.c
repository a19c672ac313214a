#include "solve/lap.h"

#include <math.h>
#include <string.h>

/* Of a variable's size. Adaptive steps make the map a little rough. */
#define FIXED_STEP_DIFFERENCE 0x1p-24
#define ADAPTIVE_DIFFERENCE 0x1p-19
#define FINER_TOLERANCE 100
#define FINEST_TOLERANCE 1e-14

void lap_plan(detour *d, const pass *p, int periods) {
    run_spec r = spec_onward(&p->spec, periods);
    r.lap = true, r.lyapunov = p->spec.lyapunov, r.measures = p->spec.measures;
    r.poincare = periods, r.trajectory = p->spec.trajectory > 0 ? periods : 0;
    detour_plan(d, p, &r);
}

bool lap_refine(detour *d, solver *s, pass *p, failure *why) {
    job *j = &d->batch.job;
    j->trajectory = 0, j->tolerance = fmax(j->tolerance / FINER_TOLERANCE, FINEST_TOLERANCE);
    if (p->spec.method->adaptive)
        return true;
    for (size_t i = 0; i < d->count; i++)
        lane_set(detour_lane(d, i), j->row.step, lane_cell(detour_lane(d, i), j->row.step) / 2);
    bool ok = true;
    for (job_group *g = d->groups; ok && g < d->groups + d->batch.group_count; g++) {
        g->steps *= 2, g->table = waves_find(&s->waves, g->steps);
        ok = g->table >= 0;
    }
    j->tables = p->batch.job.tables = s->waves.entries; /* which may have moved */
    d->batch.table_bytes = p->batch.table_bytes = s->waves.bytes;
    return ok || NO_MEMORY(why);
}

size_t lap_copies(const pass *p) {
    return 1 + (p->spec.lyapunov & WITH_JACOBIAN ? 0 : (size_t)p->spec.model->dimension);
}

static double moved(const detour *d, double x, double size) {
    const double share = d->batch.kernels.adaptive ? ADAPTIVE_DIFFERENCE : FIXED_STEP_DIFFERENCE;
    return x + size * (d->fine ? share / 4 : share);
}

void lap_start(const detour *d, const pass *p, size_t i, const double *start, const double *size) {
    for (size_t c = 0; c < lap_copies(p); c++) {
        const lane l = detour_lane(d, i * lap_copies(p) + c);
        lane_set_rows(l, l.row->state, p->spec.model->dimension, start);
        if (c > 0)
            lane_set(l, l.row->state + (int)c - 1, moved(d, start[c - 1], size[c - 1]));
    }
}

static void take_differences(lap *l, const pass *p, lane copy, int column, double step) {
    const int n = l->dimension;
    for (int k = 1; k <= l->period; k++) {
        double apart[MAX_MATRIX_DIM];
        for (int i = 0; i < n; i++)
            apart[i] = lane_cell(copy, copy.row->sections + (l->job->periods - k) * n + i) -
                       lap_section(l, k)[i];
        model_wrap(p->spec.model, apart);
        for (int i = 0; i < n; i++)
            l->jacobians[(k * n + i) * n + column] = apart[i] / step;
    }
}

static void get_jacobian_of_period(const lap *l, int k, double *jacobian) {
    const int entries = l->dimension * l->dimension;
    lane_get_rows(l->lane, l->lane.row->cycle + (l->job->periods - 1 - k) * entries, entries,
                  jacobian);
}

bool lap_read(lap *l, const detour *d, const pass *p, size_t i, int period, const double *start,
              const double *size) {
    const int n = l->dimension = p->spec.model->dimension;
    const size_t copies = lap_copies(p);
    l->job = &d->batch.job, l->lane = detour_lane(d, i * copies), l->period = period;
    for (size_t c = 0; c < copies; c++) {
        const lane copy = detour_lane(d, i * copies + c);
        if (!isfinite(lane_cell(copy, copy.row->state)) ||
            (p->spec.method->adaptive && lane_cell(copy, l->job->own.fault) != FAULT_NONE))
            return false;
    }
    memcpy(l->sections, start, (size_t)n * sizeof *start);
    matrix_identity(n, l->jacobians);
    for (int k = 1; k <= l->period; k++) {
        double *jacobian = l->jacobians + (ptrdiff_t)k * n * n;
        lane_get_rows(l->lane, l->lane.row->sections + (l->job->periods - k) * n, n,
                      l->sections + (ptrdiff_t)k * n);
        if (copies == 1) {
            get_jacobian_of_period(l, k - 1, jacobian);
            matrix_multiply(n, n, jacobian, lap_jacobian(l, k - 1), jacobian);
        }
    }
    for (size_t c = 1; c < copies; c++)
        take_differences(l, p, detour_lane(d, i * copies + c), (int)c - 1,
                         moved(d, start[c - 1], size[c - 1]) - start[c - 1]);
    return true;
}

/* Which of the lap's periods, from 0, is the one that ends that many before the run does. */
static int phase_at(const lap *l, const job *whole, int age) {
    return ((whole->periods - age - 1 - whole->end) % l->period + l->period) % l->period;
}

static void put_monodromy(const lap *l, const job *whole, lane to) {
    const int n = l->dimension;
    double monodromy[MAX_ENTRIES], earlier[MAX_ENTRIES];
    get_jacobian_of_period(l, phase_at(l, whole, 0), monodromy);
    for (int age = 1; age < l->period; age++) {
        get_jacobian_of_period(l, phase_at(l, whole, age), earlier);
        matrix_multiply(n, n, monodromy, earlier, monodromy);
    }
    lane_set_rows(to, to.row->monodromy, n * n, monodromy);
}

/* What the checks of the step would have seen. */
static void continue_evidence(const lap *l, const pass *p, lane to, int steps) {
    const job *whole = &p->batch.job;
    const job_rows *row = to.row;
    const lane from = l->lane;
    const int maxima[] = {row->error, row->size, row->stiffness_max};
    const int sums[] = {row->stiffness_sum, row->trace_sum, row->probe_weight};
    const int probed = p->spec.method->adaptive ? 1 : (steps + whole->window - 1) / whole->window;
    const double weight =
        (double)(whole->periods - whole->end) * probed / lane_cell(from, row->probe_weight);
    for (size_t k = 0; k < COUNT_OF(maxima); k++)
        lane_set(to, maxima[k], fmax(lane_cell(to, maxima[k]), lane_cell(from, maxima[k])));
    for (size_t k = 0; k < COUNT_OF(sums); k++)
        lane_set(to, sums[k], lane_cell(to, sums[k]) + lane_cell(from, sums[k]) * weight);
    if (!p->spec.method->adaptive)
        return;
    lane_copy(to, whole->own.held, from, l->job->own.held, 1);
    lane_set(to, whole->own.accepted,
             lane_cell(from, l->job->own.accepted) / l->period * p->spec.periods);
}

void lap_finish_run(const lap *l, const pass *p, lane to, int steps, double radius,
                    const double *remainder) {
    const job *whole = &p->batch.job;
    const job_rows *row = to.row;
    const int n = l->dimension, samples = whole->samples * n;
    if (p->spec.lyapunov)
        lap_continue_history(l, p, to, radius);
    if (p->spec.lyapunov & WITH_JACOBIAN)
        put_monodromy(l, whole, to);
    continue_evidence(l, p, to, steps);
    lane_copy(to, row->amplitude, l->lane, l->lane.row->amplitude, 1);
    lane_copy(to, row->speed, l->lane, l->lane.row->speed, 1);
    lane_set(to, row->period, l->period);
    for (int age = 0; age < p->spec.poincare; age++)
        lane_set_rows(to, row->sections + age * n, n, lap_section(l, 1 + phase_at(l, whole, age)));
    for (int age = 0; age < whole->trajectory; age++)
        lane_copy(to, row->trajectory + (whole->trajectory - 1 - age) * samples, l->lane,
                  l->lane.row->trajectory + phase_at(l, whole, age) * samples, samples);
    for (int i = 0; i < n; i++) {
        const double x = lap_section(l, 1 + phase_at(l, whole, 0))[i];
        lane_set(to, row->state + i, x == 0 ? remainder[i] : x);
        if (x == 0 && p->spec.poincare > 0)
            lane_set(to, row->sections + i, remainder[i]);
        if (x == 0 && whole->trajectory > 0)
            lane_set(to, row->trajectory + whole->trajectory * samples - n + i, remainder[i]);
    }
}
