#include "solve/outcome.h"

#include <float.h>
#include <math.h>

#include "analysis/error_bar.h"
#include "solve/kink.h"
#include "solve/measuring.h"
#include "solve/oversight.h"

#define CLOSE 1e-4 /* of an orbit's size */
/* An orbit that moves by fewer roundings of its state in a step has ended its approach. */
#define ROUNDINGS 1e3

/* A variable that is next to nothing beside the others may be their rounding. */
static void read_roughness(const outcome *o, step_evidence *e) {
    const lane l = o->lane;
    double most = 0, least = INFINITY;
    for (int i = 0; i < o->spec->model->dimension; i++) {
        const double scale = lane_cell(l, l.row->greatest + i);
        most = scale > most ? scale : most, least = scale > 0 && scale < least ? scale : least;
    }
    const double floor =
        o->spec->automatic ? 0 : most * (l.precision == PRECISION_SINGLE ? 1e-2 : 1e-8);
    for (int i = 0; i < o->spec->model->dimension; i++) {
        const double share = sqrt(lane_cell(l, l.row->roughness + i)) /
                             fmax(lane_cell(l, l.row->greatest + i), floor);
        e->roughness = share > e->roughness ? share : e->roughness;
    }
    e->scale_ratio = most / least;
}

void outcome_read(outcome *o) {
    const lane l = o->lane;
    step_evidence e = {.steps = o->trial->steps, .exponent_sum = NAN};
    const double growth = lane_volume_growth(l, o->spec->model->tangents);
    o->time = trial_measured_time(o->trial, o->spec);
    for (int i = 0; i < o->spec->model->dimension; i++)
        e.overflowed |= !(fabs(lane_cell(l, l.row->state + i)) < ESCAPE_SIZE);
    /* If the twin or the basis overflows beside a finite orbit, the step cannot follow them. */
    const bool lost = !isfinite(growth + lane_cell(l, l.row->twin_growth));
    const double size = fmax(lane_cell(l, l.row->size), lane_cell(l, l.row->scale));
    e.local_error = lost ? INFINITY : lane_cell(l, l.row->error) / size;
    e.stiffness_max = lane_cell(l, l.row->stiffness_max);
    e.stiffness_cube = lane_cell(l, l.row->stiffness_sum) / lane_cell(l, l.row->probe_weight);
    e.mean_trace = lane_cell(l, l.row->trace_sum) / lane_cell(l, l.row->probe_weight);
    if (o->spec->lyapunov & WITH_JACOBIAN && o->spec->model->tangents == o->spec->model->dimension)
        e.exponent_sum = growth / o->time;
    o->steps = o->attempts = e.steps;
    if (steps_are_all_checked(o->spec))
        read_roughness(o, &e);
    if (method_tells_faults(o->spec->method))
        e.fault = (int)lane_cell(l, o->own->fault);
    if (o->spec->method->adaptive) {
        o->steps = lane_cell(l, o->own->accepted) / o->spec->periods;
        o->attempts = lane_cell(l, o->own->attempts) / spec_length(o->spec);
    }
    o->evidence = e;
}

static void sort_growths(outcome *o) {
    for (int e = 0; e < o->spec->model->tangents; e++) {
        const double growth = lane_cell(o->lane, o->lane.row->growth + e);
        int place = e;
        for (; place > 0 && o->growths[place - 1] < growth; place--)
            o->growths[place] = o->growths[place - 1];
        o->growths[place] = growth;
    }
}

static void measure_growth(outcome *o, motion_evidence *motion) {
    const mark_list *marks = o->marks;
    double growth[MAX_BATCHES + 1] = {0}, times[MAX_BATCHES + 1] = {0};
    for (int b = 0; b < marks->batches; b++) {
        growth[b + 1] = lane_cell(o->lane, o->lane.row->marks + marks->batch_end[b]);
        times[b + 1] =
            o->time / o->spec->periods * (marks->period[marks->batch_end[b]] - o->spec->transient);
    }
    o->growth = motion->growth = growth[marks->batches];
    o->twin_growth = lane_cell(o->lane, o->lane.row->twin_growth);
    o->error = error_bar(growth, times, marks->batches);
    if (o->settled->time_run > 0) {
        o->growth = motion->growth = o->twin_growth;
        o->error = o->settled->error;
    }
    motion->growth_error = o->error * o->time;
    motion->late_growth = motion->growth - growth[marks->batches * 17 / 20];
    if (o->spec->lyapunov & WITH_TWIN)
        motion->twin_growth = o->twin_growth;
    if (o->spec->lyapunov & WITH_JACOBIAN) {
        sort_growths(o);
        motion->spectrum = o->growths;
    }
}

static double rounding_of(const outcome *o) {
    return o->lane.precision == PRECISION_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

/* At its last speed it would get nowhere in the whole run, or its steps round to nothing. */
static bool is_standing(const outcome *o, const double *state) {
    double size = o->trial->forecast.scale;
    for (int i = 0; i < o->spec->model->dimension; i++)
        size = fmax(size, fabs(state[i]));
    return lane_cell(o->lane, o->lane.row->speed) <=
           size * fmax(1e-3 / ((double)o->trial->steps * o->spec->periods), 2 * rounding_of(o));
}

/* Of a flow that goes on from an earlier run: it is within CLOSE of a stable equilibrium. */
static bool is_settling(const outcome *o, const double *state) {
    const model *m = o->spec->model;
    point at;
    double jacobian[MAX_DIM * MAX_DIM], rates[MAX_DIM], slowest = INFINITY;
    multiplier_list found;
    point_copy(m, &at, o->trial->point);
    point_start_at(&at, m, state);
    if (at.scale == 0 || m->kind->delayed || m->system->time_place >= 0 ||
        !model_jacobian(m, &at, jacobian, rates))
        return false;
    stability_of_equilibrium(m->dimension, jacobian, &found);
    for (int i = 0; i < m->dimension; i++)
        slowest = fmin(slowest, fabs(found.real[i]) + fabs(found.imaginary[i]));
    bool close = found.real[0] < 0;
    for (int i = 0; i < m->dimension; i++)
        close = close && fabs(rates[i]) <= CLOSE * slowest * fmax(fabs(state[i]), at.scale);
    return close;
}

static double time_run(const outcome *o) {
    const run_spec *r = o->spec;
    if (o->settled->time_run > 0)
        return o->settled->time_run;
    const double reached = r->method->adaptive || o->evidence.fault
                               ? lane_cell(o->lane, o->own->reached)
                           : o->evidence.overflowed ? NAN
                                                    : (double)spec_length(r);
    if (!r->model->kind->segmented)
        return reached * o->trial->forecast.period;
    return reached == spec_length(r) ? r->early_time + r->time : spec_moment(r, reached);
}

/* In periods, or in what a flow's segments stand for: about a radian of its motion. Only adaptive
 * steps know that whatever the unit of time. */
static int length_of_run(const outcome *o) {
    const run_spec *r = o->spec;
    if (!r->method->adaptive || !r->model->kind->segmented)
        return r->periods;
    return (int)fmin(o->steps * r->periods * 8 / r->method->fewest_steps, INT32_MAX);
}

/* An orbit that a switch holds does not feel the equation's Jacobian. By Liouville's formula the
 * exponents give the monodromy's determinant, where its entries have too few digits to. */
static void find_multipliers(outcome *o, const double *state) {
    const run_spec *r = o->spec;
    const int n = r->model->dimension;
    double matrix[MAX_DIM * MAX_DIM], rates[MAX_DIM];
    if (o->regime == REGIME_EQUILIBRIUM && !r->lap) {
        point at;
        point_copy(r->model, &at, o->trial->point);
        point_start_at(&at, r->model, state);
        if (r->method->adaptive && lane_cell(o->lane, o->own->held) > 0)
            return;
        if (model_jacobian(r->model, &at, matrix, rates)) {
            stability_of_equilibrium(n, matrix, &o->multipliers);
            return;
        }
    }
    const bool repeats = o->regime == REGIME_PERIODIC || o->regime == REGIME_EQUILIBRIUM;
    if (r->model->thin || (r->model->kind->segmented ? !r->lap : !repeats))
        return;
    lane_get_rows(o->lane, o->lane.row->monodromy, n * n, matrix);
    const double damping = o->trial->forecast.damping;
    const double rate = r->model->kind->iterated ? NAN
                        : isnan(damping)         ? o->evidence.exponent_sum
                                                 : -damping;
    stability_of_cycle(n, matrix,
                       rate * o->trial->forecast.period * (r->lap ? 1 : fmax(o->period, 1)),
                       &o->multipliers);
}

/* An equilibrium on a kink has no eigenvalues. Once rounding has ended the approach, the Jacobians
 * are those of the side that the orbit was left on, and the exponent may be off by the other's. A
 * map or a delay equation is left on the kink itself, and only its twin lies on a side. */
static bool judge_kink(outcome *o, const double *state) {
    const run_spec *r = o->spec;
    double size[MAX_DIM], largest = 0;
    kink found;
    lane_sizes(o->lane, r, size);
    if (r->model->kind->delayed ? !r->model->has_kinks
                                : !kink_find(r, o->trial->point, state, size, &found))
        return false;
    if (r->method->oversight) {
        if (r->lyapunov & WITH_TWIN && !isnan(o->error))
            o->error = fmax(o->error, fabs(o->growth - o->twin_growth) / o->time);
        return true;
    }
    for (int i = 0; i < r->model->dimension; i++)
        largest = fmax(largest, fabs(state[i]));
    if (lane_cell(o->lane, o->lane.row->speed) <= ROUNDINGS * rounding_of(o) * largest)
        o->error = fmax(o->error, kink_spread(&found, r->model->dimension));
    return true;
}

static void describe_attractor(outcome *o, const double *state) {
    const run_spec *r = o->spec;
    if (o->regime == REGIME_PERIODIC)
        o->cycle_time = r->model->kind->segmented ? lane_cell(o->lane, o->lane.row->cycle_time)
                                                  : o->period * o->trial->forecast.period;
    /* The exponent along a flow's cycle is 0, so whatever lies below that is error. */
    if (r->lyapunov && o->regime == REGIME_PERIODIC && r->model->kind->segmented &&
        !r->model->drifts)
        o->error = fmax(o->error, -o->growth / o->time);
    const bool rests = r->model->kind->iterated ? o->period == 1 : o->regime == REGIME_EQUILIBRIUM;
    const bool on_kink = r->lyapunov && rests && judge_kink(o, state);
    if (r->model->kind->delayed) /* whose multipliers are without end */
        return;
    if (r->lyapunov & WITH_JACOBIAN && !on_kink)
        find_multipliers(o, state);
}

void outcome_judge(outcome *o, status verdict) {
    const run_spec *r = o->spec;
    const step_evidence *e = &o->evidence;
    o->status = verdict, o->regime = REGIME_UNCLEAR, o->period = 0;
    o->lost = e->overflowed || verdict == STATUS_ESCAPED || verdict == STATUS_STOPPED;
    o->time_run = time_run(o), o->cycle_time = NAN;
    o->amplitude = lane_cell(o->lane, o->lane.row->amplitude);
    stability_unknown((int)fmax(r->model->dimension, r->model->exponents), &o->multipliers);
    if (r->measures && r->model->measures.count > 0)
        measuring_judge(o);
    if (o->lost)
        return;
    motion_evidence motion = {.periods = length_of_run(o),
                              .period = (int)lane_cell(o->lane, o->lane.row->period),
                              .growth = NAN,
                              .twin_growth = NAN,
                              .sali = NAN,
                              .megno = NAN,
                              .dimension = r->model->tangents,
                              .partial = r->model->tangents < r->model->dimension,
                              .twin_alone = r->lyapunov == WITH_TWIN,
                              .single = r->precision == PRECISION_SINGLE,
                              .contraction = -e->mean_trace * o->time,
                              .radians = sqrt(e->stiffness_max) * e->steps * r->periods};
    if (r->lyapunov)
        measure_growth(o, &motion);
    const measure_list *asked = &r->model->measures;
    if (r->measures && (asked->sali || asked->megno))
        measuring_indicators(o, &motion.sali, &motion.megno);
    motion.sali = asked->sali && r->model->dimension >= 4 ? motion.sali : NAN;
    motion.megno = asked->megno ? motion.megno : NAN;
    double state[MAX_DIM];
    lane_states(o->lane, r->model, o->lane.row->state, 0, 1, state);
    const orbit_end end = {state, e->mean_trace, is_standing(o, state) || is_settling(o, state)};
    r->model->rules->traits(r->model, o->trial->point, &o->trial->forecast, &end, &motion);
    regime found = regime_of(&motion);
    const oversight *own = r->method->oversight;
    const bool spoilt = own && !own->review(o, &motion, state, &found);
    o->status = spoilt ? STATUS_UNRESOLVED : o->status;
    o->regime = o->status == STATUS_OK ? found : REGIME_UNCLEAR;
    o->period = found == REGIME_PERIODIC && !spoilt ? motion.period : 0;
    describe_attractor(o, state);
}
