/* docs/delays.md gives the reasons for these limits. */
#include "solve/delaying.h"

#include <math.h>

#include "analysis/matrix.h"
#include "base/portable.h"
#include "solve/oversight.h"

#define LOOSEST_DEFECT 1e-4 /* where the steps are given, or the rates jump */
#define KINKED_DEFECT 1e-6
#define WIDEST_ANGLE 0.25
/* In e-folds over the ring's span. A double holds 36, and a renewal spans the ring twice. */
#define WIDEST_GAP 14
#define DEEPEST_FALL 150       /* likewise: a length's square must not underflow */
#define FEWEST_RELAY_STEPS 100 /* from one crossing to the next */
#define MOST_BLUR 0.1
#define MARGIN 1.15
#define MOST_REFINEMENT 16

enum { STEPS_FOR_A_MODE = 3, SHORTEST_RING = 16, SPARE_ENTRIES = 4, MOST_ROWS = 1 << 22 };

static int round_up(const run_spec *r, double steps) {
    static const int few[] = {FEWEST_DELAYED_STEPS, 16, 24, 32, 48};
    for (size_t i = 0; r->model->kind->segmented && i < COUNT_OF(few); i++)
        if (few[i] >= steps)
            return few[i];
    return steps_round_up(steps);
}

/* With z = h rate, the defect is z^4 / 128, and a step errs by about z times that. */
static double most_defect(const run_spec *r) {
    if (r->tolerance == 0 || r->model->jumps || r->model->jumps_in_time)
        return LOOSEST_DEFECT;
    const double smooth = r->tolerance / same_root(r->tolerance, 5);
    return r->model->has_kinks || r->model->kinks_in_time ? fmax(smooth, KINKED_DEFECT) : smooth;
}

int delaying_rows(const run_spec *r) {
    const int twin = r->lyapunov & WITH_TWIN,
              tangents = r->lyapunov & WITH_JACOBIAN ? r->model->tangents : 0;
    return 2 * r->model->dimension * (1 + twin + tangents);
}

static double entries_needed(const run_spec *r, const trial *t) {
    const double h = trial_step(t, r);
    const double early = r->model->kind->segmented && r->transient > 0
                             ? r->early_time / ((double)r->transient * t->steps)
                             : h;
    return t->forecast.delay / fmin(h, early) + SPARE_ENTRIES;
}

int delaying_fault(const run_spec *r, const trial *t) {
    if (isnan(t->forecast.delay))
        return FAULT_UNDEFINED;
    return 2 * entries_needed(r, t) * delaying_rows(r) <= MOST_ROWS ? FAULT_NONE : FAULT_STALLED;
}

int delaying_ring(const run_spec *r, const trial *t) {
    if (!r->model->kind->delayed)
        return 0;
    const double needed = delaying_fault(r, t) == FAULT_NONE ? entries_needed(r, t) : 0;
    int ring = SHORTEST_RING;
    while (ring < needed)
        ring *= 2;
    return ring;
}

/* The neighbours part for as long as the ring lasts, or until they are renewed. A twin's present is
 * lost in the rounding of its delayed values, and neither kind of neighbour sees a jump. */
static void drop_exponents(outcome *o) {
    const run_spec *r = o->spec;
    const trial *t = o->trial;
    const double h = trial_step(t, r), span = h * fmax(t->ring, LEAST_RENEWAL) / o->time;
    const double modes =
        r->model->dimension * (1 + floor(t->forecast.delay / h / STEPS_FOR_A_MODE));
    const double largest = o->growths[0];
    /* Where the largest decays, its delayed values outweigh the present ones, and take digits. */
    const double widest = WIDEST_GAP + fmin(o->growth, 0) * t->forecast.delay / o->time / 2;
    const bool blind = !model_neighbours_follow(r->model) || -o->growth * span > DEEPEST_FALL;
    if (blind || -fmin(o->growth, o->twin_growth) * t->forecast.delay / o->time > WIDEST_GAP)
        o->twin_growth = NAN;
    if (blind || (r->lyapunov == WITH_TWIN && isnan(o->twin_growth)))
        o->growth = o->error = NAN;
    for (int e = 0; r->lyapunov & WITH_JACOBIAN && e < r->model->tangents; e++)
        if (blind || e >= modes || (e > 0 && (largest - o->growths[e]) * span > widest))
            o->growths[e] = NAN;
}

/* A population that has underflowed stays at 0, although it would grow from there. Only at rest
 * does the slope at one moment tell that. */
static bool has_died_out(const outcome *o, const double *state) {
    const model *m = o->spec->model;
    const int n = m->dimension;
    double jacobian[MAX_DIM * MAX_DIM], rates[MAX_DIM];
    point at;
    point_copy(m, &at, o->trial->point);
    point_start_at(&at, m, state);
    for (int i = 0; i < n; i++) {
        if (state[i] != 0 || o->trial->point->start[i] == 0)
            continue;
        model_jacobian(m, &at, jacobian, rates);
        if (rates[i] == 0 && jacobian[i * n + i] > 0 && matrix_row_is_uncoupled(n, jacobian, i) &&
            model_delayed_slope(m, &at, i) == 0)
            return true;
    }
    return false;
}

/* A jump is met up to a step late. A relay that chatters then has a cycle of the step's making,
 * even where its swings are too small to count as a defect. */
static bool cycles_with_steps(const outcome *o, const motion_evidence *motion, regime found) {
    const run_spec *r = o->spec;
    return r->model->jumps && r->model->kind->segmented && found == REGIME_PERIODIC &&
           lane_cell(o->lane, o->lane.row->cycle_time) <
               motion->period * FEWEST_RELAY_STEPS * trial_step(o->trial, r);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a map's changes it */
static bool review(outcome *o, const motion_evidence *motion, const double *state, regime *found) {
    const run_spec *r = o->spec;
    const bool blurred =
        r->model->past_samples > 0 && lane_cell(o->lane, o->past->blur) > MOST_BLUR;
    if (r->lyapunov)
        drop_exponents(o);
    return r->trusted || !(blurred || cycles_with_steps(o, motion, *found) ||
                           (motion->at_rest && has_died_out(o, state)));
}

/* An orbit that starts at rest shows no defect, so the rates at the start have to hold its
 * neighbours to the tolerance. */
static void begin(const run_spec *r, trial *t) {
    const forecast *o = &t->forecast;
    const double angle = fmin(same_root(128 * most_defect(r), 4), WIDEST_ANGLE);
    const double harmonics =
        r->model->kind->segmented ? 0 : 4 * r->model->measures.highest_harmonic;
    if (t->steps == AUTOMATIC)
        t->steps = round_up(r, fmax(o->period * o->start_rate / angle, harmonics));
    t->ring = delaying_ring(r, t);
}

static step_verdict refine(const run_spec *r, const trial *t, status now, double factor) {
    trial finer = *t;
    finer.steps = round_up(r, t->steps * fmin(factor, MOST_REFINEMENT));
    const bool can = t->point->steps == AUTOMATIC && finer.steps > t->steps &&
                     delaying_fault(r, &finer) == FAULT_NONE;
    return (step_verdict){now, can ? finer.steps : 0, NULL};
}

static step_verdict judge(const run_spec *r, const trial *t, const step_evidence *e,
                          int overflows) {
    const model *m = r->model;
    const int fault = delaying_fault(r, t);
    const double angle = t->forecast.start_rate * trial_step(t, r);
    if (fault != FAULT_NONE || (e->overflowed && angle > 1))
        return (step_verdict){.status =
                                  fault == FAULT_UNDEFINED ? STATUS_UNDEFINED : STATUS_UNRESOLVED};
    if (e->overflowed && overflows < m->rules->escape_repeats &&
        refine(r, t, STATUS_ESCAPED, m->rules->escape_refinement).next)
        return refine(r, t, STATUS_ESCAPED, m->rules->escape_refinement);
    if (e->overflowed)
        return (step_verdict){.status = e->fault == FAULT_UNDEFINED && m->can_fail
                                            ? STATUS_UNDEFINED
                                            : STATUS_ESCAPED};
    const double excess = isfinite(e->local_error) ? e->roughness / most_defect(r) : INFINITY;
    if (r->trusted || (excess <= 1 && angle <= 2 * WIDEST_ANGLE))
        return (step_verdict){.status = STATUS_OK};
    return refine(r, t, STATUS_UNRESOLVED, MARGIN * same_root(fmin(fmax(excess, 1), 1e6), 4));
}

const oversight delay_oversight = {begin, judge, review};
