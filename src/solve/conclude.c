/* Judges the points of a batch that has run. Some need a further, short run for their results. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solve/delaying.h"
#include "solve/ladder.h"
#include "solve/measuring.h"
#include "solve/pauses.h"

/* A further run, of the points to which it applies. */
typedef struct {
    bool (*applies)(const outcome *o);
    run_spec (*spec)(const run_spec *r, int period);
    void (*prepare)(const outcome *o, point *p);
    void (*learn)(outcome *o, const results *found, size_t i);
    bool by_period; /* the points of each period go by themselves; else the spec gets 0 */
} further_run;

/* Once round a flow's cycle, for its multipliers, or for a peak that the run's close has missed. */
static bool needs_lap(const outcome *o) {
    const run_spec *r = o->spec;
    return r->model->kind->segmented && model_goes_on(r->model) && !r->lap &&
           outcome_affords_lap(o) && o->regime == REGIME_PERIODIC &&
           ((spec_has_monodromy(r) && !r->trusted) || o->cycle_time > r->time / 16);
}

static run_spec lap_spec(const run_spec *r, int period) {
    (void)period;
    run_spec lap = spec_onward(r, 1);
    lap.lap = true, lap.lyapunov = r->lyapunov, lap.measures = r->measures, lap.samples = 1;
    return lap;
}

static void prepare_lap(const outcome *o, point *p) {
    lane_states(o->lane, o->spec->model, o->lane.row->state, 0, 1, p->start);
    p->duration = o->cycle_time, p->method = (int)(o->spec->method - methods);
    p->steps = steps_round_up(o->cycle_time / trial_step(o->trial, o->spec));
}

/* A cycle of a flow has the multiplier 1. Where that is not found, the others are not known. */
static void learn_from_lap(outcome *o, const results *found, size_t i) {
    const double amplitude = *results_doubles(found, COLUMN_AMPLITUDE, i);
    const size_t n = found->columns->at[COLUMN_MULTIPLIER_REAL].width;
    o->amplitude = amplitude > o->amplitude ? amplitude : o->amplitude;
    for (size_t k = 0; k < n; k++) {
        const double *real = results_doubles(found, COLUMN_MULTIPLIER_REAL, i);
        const double *imaginary = results_doubles(found, COLUMN_MULTIPLIER_IMAG, i);
        if (fabs(real[k] - 1) + fabs(imaginary[k]) < 0.01) {
            memcpy(o->multipliers.real, real, n * sizeof *real);
            memcpy(o->multipliers.imaginary, imaginary, n * sizeof *imaginary);
        }
    }
}

/* Under a fixed step, an orbit that leaves a function's domain looks like one that escapes. */
static bool needs_diagnosis(const outcome *o) {
    const run_spec *r = o->spec;
    return o->status == STATUS_ESCAPED && r->model->can_fail && !r->trusted &&
           r->method->guesses_end && r->method->fallback && r->precision == PRECISION_DOUBLE &&
           !point_is_noisy(r->model, o->trial->point);
}

static run_spec diagnosis_spec(const run_spec *r, int period) {
    (void)period;
    run_spec again = spec_onward(r, r->periods);
    again.transient = r->transient, again.early_time = r->early_time, again.time = r->time;
    again.method = r->method->fallback, again.automatic = true;
    again.tolerance = USUAL_TOLERANCE;
    return again;
}

static void prepare_diagnosis(const outcome *o, point *p) {
    (void)o;
    p->steps = AUTOMATIC;
}

static void learn_from_diagnosis(outcome *o, const results *found, size_t i) {
    const status truth = (status)*results_int8(found, COLUMN_STATUS, i);
    o->status = truth == STATUS_OK ? STATUS_UNRESOLVED : truth;
}

/* Only the whole run knows the approach of a point that has settled. */
static bool lacks_detail(const outcome *o) {
    return o->settled->lacks_detail;
}

static run_spec detail_spec(const run_spec *r, int period) {
    (void)period;
    run_spec whole = *r;
    whole.settles = whole.automatic = false, whole.trusted = true, whole.target = 0;
    return whole;
}

static void prepare_detail(const outcome *o, point *p) {
    p->steps = o->trial->steps;
}

/* The very last of each stays, as `state` or `section` has it. */
static void learn_detail(outcome *o, const results *found, size_t i) {
    const lane l = o->lane;
    const int n = o->spec->model->dimension, sections = o->spec->poincare;
    const int samples = (int)extent_size(o->spec, EXTENT_TRAJECTORY);
    for (int age = 1; age < sections; age++)
        lane_set_rows(l, l.row->sections + age * n, n,
                      results_doubles(found, COLUMN_POINCARE, i) +
                          (ptrdiff_t)(sections - 1 - age) * n);
    if (samples > 0)
        lane_set_rows(l, l.row->trajectory, (samples - 1) * n,
                      results_doubles(found, COLUMN_TRAJECTORY, i));
}

static run_spec measuring_spec(const run_spec *r, int period) {
    run_spec lap = spec_round_cycle(r, period);
    lap.raw = true;
    return lap;
}

static void prepare_measuring(const outcome *o, point *p) {
    prepare_lap(o, p);
    lane_states(o->lane, o->spec->model, o->tally->origin, 0, 1, p->start);
    p->steps = o->spec->model->kind->segmented ? p->steps : o->trial->steps;
}

static void learn_measures(outcome *o, const results *found, size_t i) {
    measuring_learn(o, results_doubles(found, COLUMN_STATE, i),
                    results_doubles(found, COLUMN_STATISTICS, i));
    measuring_judge(o);
}

/* All but the last that applies must leave what they learn in the lane. */
static const further_run further_runs[] = {
    {lacks_detail, detail_spec, prepare_detail, learn_detail, false},
    {measuring_needs_lap, measuring_spec, prepare_measuring, learn_measures, true},
    {needs_lap, lap_spec, prepare_lap, learn_from_lap, false},
    {needs_diagnosis, diagnosis_spec, prepare_diagnosis, learn_from_diagnosis, false}};

static step_verdict judge(const pass *p, size_t k, outcome *o) {
    const attempt *a = &p->attempts[p->owner[k]];
    *o = (outcome){.lane = pass_lane(p, k),
                   .trial = &a->next,
                   .spec = &p->spec,
                   .marks = &p->marks,
                   .own = &p->batch.job.own,
                   .tally = &p->batch.job.tally,
                   .past = &p->batch.job.past,
                   .settled = &a->settled};
    outcome_read(o);
    const step_verdict verdict = ladder_judge(&p->spec, &a->next, &o->evidence, a->overflows);
    if (verdict.next == 0)
        outcome_judge(o, verdict.status);
    return verdict;
}

/* Returns the steps that it has taken since its checkpoint, if it stayed finite. */
static double conclude_lane(pass *p, size_t k, results *out) {
    attempt *a = &p->attempts[p->owner[k]];
    outcome o;
    step_verdict verdict = judge(p, k, &o);
    const double periods = p->spec.method->adaptive
                               ? spec_length(&p->spec)
                               : p->batch.job.end - attempt_periods_saved(p, a);
    const int cuts = verdict.next == 0 ? target_next(p->whole, &o) : a->next.cuts;
    if (cuts != a->next.cuts)
        verdict = (step_verdict){STATUS_OK, a->next.steps, NULL}, a->next.cuts = cuts;
    for (size_t i = 0; verdict.next == 0 && i < COUNT_OF(further_runs); i++)
        a->further |= (unsigned char)(further_runs[i].applies(&o) << i);
    if (verdict.next == 0 && !a->further)
        results_fill(out, p->owner[k], &o);
    if (!a->further) {
        a->next.steps = verdict.next;
        a->next.ring = verdict.next > 0 ? delaying_ring(p->whole, &a->next) : 0;
        a->next.method = verdict.by ? verdict.by : a->next.method;
        a->overflows += verdict.status == STATUS_ESCAPED;
    }
    a->window = a->saved = 0;
    return o.evidence.overflowed ? 0 : o.attempts * periods;
}

static bool run_further(const solver *s, pass *p, const further_run *q, int period,
                        const size_t *lanes, size_t count, results *out, failure *why) {
    const run_spec r = q->spec(&p->spec, period);
    solver own = {.backend = s->backend, .monitor = s->monitor, .slice_limit = s->slice_limit};
    results found = {0};
    const point_list points = points_create(r.model, count);
    bool ok = (points.first || NO_MEMORY(why)) && results_create(&found, &r, count, why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? count : 0); i++) {
        outcome o;
        judge(p, lanes[i], &o);
        point_copy(r.model, points_at(points, i), o.trial->point);
        q->prepare(&o, points_at(points, i));
    }
    const size_t tile = solver_tile(&own, &r);
    for (size_t first = 0; ok && first < count; first += tile) {
        results part = results_from(&found, first);
        ok = solver_run(&own, &r, points_from(points, first), size_min(tile, count - first), &part,
                        why);
    }
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? count : 0); i++) {
        outcome o;
        attempt *a = &p->attempts[p->owner[lanes[i]]];
        judge(p, lanes[i], &o);
        q->learn(&o, &found, i);
        a->further &= (unsigned char)~(1U << (q - further_runs));
        if (!a->further) {
            results_fill(out, p->owner[lanes[i]], &o);
            a->next.steps = 0;
        }
    }
    solver_free(&own);
    results_free(&found);
    free(points.first);
    return ok;
}

/* Those that wait for further run i, and can take it together. */
static size_t choose_lanes(const pass *p, size_t i, size_t *chosen, int *period) {
    const bool by_period = further_runs[i].by_period && !p->spec.model->kind->segmented;
    size_t count = 0;
    for (size_t k = 0; k < pass_lanes(p); k++) {
        if (pass_is_spare(p, k) || !(p->attempts[p->owner[k]].further >> i & 1))
            continue;
        const int own = by_period ? (int)lane_cell(pass_lane(p, k), p->batch.job.row.period) : 0;
        if (count == 0 || own == *period)
            chosen[count++] = k, *period = own;
    }
    return count;
}

bool conclude_batch(const solver *s, pass *p, results *out, failure *why) {
    const size_t lanes = pass_lanes(p);
    const job *j = &p->batch.job;
    double steps = 0, spared = 0;
    size_t waiting = 0;
#pragma omp parallel for num_threads(s->backend->host_threads) if (lanes > WORTH_THREADS) reduction(+ : steps, spared, waiting)
    for (size_t k = 0; k < lanes; k++)
        if (!pass_is_spare(p, k) && (j->end == j->periods || p->attempts[p->owner[k]].ended)) {
            spared += p->attempts[p->owner[k]].next.steps;
            steps += conclude_lane(p, k, out);
            waiting += p->attempts[p->owner[k]].further != 0;
        }
    monitor_add(s->monitor, STEPS_TAKEN, steps);
    monitor_add(s->monitor, STEPS_DONE, spared * (j->periods - j->end));
    size_t *chosen = malloc((waiting + 1) * sizeof *chosen);
    bool ok = chosen || NO_MEMORY(why);
    for (size_t i = 0; ok && waiting > 0 && i < COUNT_OF(further_runs); i++)
        for (size_t count = 1; ok && count > 0;) {
            int period = 0;
            count = choose_lanes(p, i, chosen, &period);
            ok = count == 0 || run_further(s, p, &further_runs[i], period, chosen, count, out, why);
        }
    free(chosen);
    return ok;
}
