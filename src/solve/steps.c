/* docs/accuracy.md derives the limits used here. */
#include "solve/steps.h"

#include <math.h>

#include "base/portable.h"

#define MAX_LOCAL_ERROR 1e-5
#define STEPS_IN_HARMONIC 4
#define MAX_ROUGHNESS 4e-3
#define MAX_AMPLITUDE_LOSS 4e-4 /* the promise is 5e-4; the rest covers the sampling */
#define MAX_AREA_DEFECT 2e-3
#define FLOAT_ROUNDING 0x1p-25 /* of the state in one step, as a share of its size */
#define FLOAT_RANGE 1e9        /* sizes beyond this, or its inverse, leave a float no headroom */

/* How many times more steps a point gets at most; after an overflow that the step alone explains;
 * and to confirm an escape. Each is a little short of a power of two, as counts round up. */
#define MOST_REFINEMENT 8
#define OVERFLOW_REFINEMENT 3.9
#define CONFIRMING_REFINEMENT 1.9

int steps_round_up(double steps) {
    int count = FEWEST_AUTOMATIC_STEPS;
    while (count < MOST_AUTOMATIC_STEPS && !(count >= steps))
        count += count % 3 == 0 ? count / 3 : count == FEWEST_AUTOMATIC_STEPS ? count : count / 2;
    return count;
}

int steps_window(const run_spec *r) {
    /* A float has room for less stretching. The built-in equation's real rates are known ahead, so
     * there the first guess shortens the steps instead, where it must. */
    const bool halved = r->precision == PRECISION_SINGLE &&
                        !(r->model->rules->knows_rates && r->method->spares_floats);
    return r->method->window / (halved && r->method->window > 1 ? 2 : 1);
}

bool steps_are_all_checked(const run_spec *r) {
    return r->method->guesses_end && !r->model->rules->prebuilt;
}

/* With z = h rate, a step errs by z^5 / 120 and has the defect z^3 / 12. The root of the sum of
 * squares over a window is about five times the largest. */
double steps_roughest(double tolerance) {
    return 5 * cube(same_root(120 * tolerance, 5)) / 12;
}

/* The time over which the method's damping adds up. After 30 / delta, real damping has left less
 * than a millionth of whatever came before. Each pair of variables gets its share of the trace. */
static double memory(const forecast *o, const run_spec *r, double mean_trace) {
    const double time = o->period * spec_length(r);
    const double delta =
        (isnan(o->damping) ? -mean_trace : o->damping) / fmax(1, r->model->dimension / 2.0);
    return delta * time > 30 ? 30 / delta : time;
}

static double amplitude_loss(const run_spec *r, double stiffness_cube, double steps) {
    return stiffness_cube * r->method->damping * steps;
}

int steps_first_guess(const forecast *o, const run_spec *r) {
    if (r->method->adaptive)
        return r->method->fewest_steps;
    const double period = o->period, time = memory(o, r, 0), mean_cube = o->mean_cube;
    const double step =
        fmin(r->method->longest_step,
             r->method->aimed_angle /
                 fmax(sqrt(o->stiffest), r->precision == PRECISION_SINGLE ? 2 * o->start_rate : 0));
    const double fewest =
        fmax(r->method->fewest_steps, STEPS_IN_HARMONIC * r->model->measures.highest_harmonic);
    int steps = steps_round_up(fmax(period / step, r->model->kind->segmented ? 0 : fewest));
    for (; steps < MOST_AUTOMATIC_STEPS; steps = steps_round_up(steps + 1)) {
        const double h = period / steps;
        if (amplitude_loss(r, mean_cube * cube(h * h), time / h) <= MAX_AMPLITUDE_LOSS)
            break;
    }
    return steps;
}

double steps_shortfall(const forecast *o, const run_spec *r, const step_evidence *e) {
    const double time = memory(o, r, e->mean_trace), h = o->period / e->steps;
    const double forcing_angle = o->driven ? FULL_TURN / e->steps : 0;
    /* With more variables the stiffness adds up several couplings, and overstates the rate. */
    const double rate = sqrt(e->stiffness_max) / (r->model->dimension > 2 ? 1.5 : 1);
    const double angle = fmax(rate, forcing_angle) / r->method->max_angle;
    /* In floats the sum of the exponents shows rounding, which shorter steps would not cure. */
    const double area =
        r->precision == PRECISION_SINGLE ? 0 : fabs(e->exponent_sum + o->damping) * time;
    const double loss = amplitude_loss(r, e->stiffness_cube, time / h);
    /* These three fall with the power order + 1 of the step. fmax passes over a NaN area. */
    const double worst = fmax(fmax(e->local_error / MAX_LOCAL_ERROR, loss / MAX_AMPLITUDE_LOSS),
                              area / MAX_AREA_DEFECT);
    const double rough = e->roughness / MAX_ROUGHNESS;
    return fmax(fmax(angle, rough > 1 ? same_root(rough, 3) : 0),
                worst > 1 ? same_root(worst, r->method->order + 1) : 0);
}

/* Whether a float's rounding, as a random walk, keeps to the limit on the amplitude. */
static bool precision_suffices(const forecast *o, const run_spec *r, const step_evidence *e) {
    if (r->precision != PRECISION_SINGLE || r->trusted)
        return true;
    const double scale = o->scale;
    const double walk = sqrt(memory(o, r, e->mean_trace) / o->period * e->steps);
    return FLOAT_ROUNDING * walk <= MAX_AMPLITUDE_LOSS && scale < FLOAT_RANGE &&
           scale > 1 / FLOAT_RANGE;
}

static step_verdict refine(status now, int steps, double factor) {
    const double wanted = steps * fmin(factor * 1.02, MOST_REFINEMENT);
    return (step_verdict){now, steps < MOST_AUTOMATIC_STEPS ? steps_round_up(wanted) : 0, NULL};
}

/* Under a constant negative damping volume grows everywhere, so nothing attracts and almost every
 * orbit is unbounded. A spring that stiffens then quickens until RK4's own damping holds the orbit,
 * whatever the step. It has escaped if the e-folds of area lost in that way would take it beyond
 * the finest step too: in a quartic well the rate goes with the cube root of the area. The
 * margin is wide, because a chaotic orbit takes off at another time under another step. */
static bool is_held_by_method(const forecast *o, const run_spec *r, const step_evidence *e) {
    const double time = o->period * spec_length(r), gained = -o->damping * time;
    const double lost = 2 * amplitude_loss(r, e->stiffness_cube, time / o->period * e->steps);
    const double needed = 3 * same_log((double)MOST_AUTOMATIC_STEPS / e->steps),
                 beyond_reach = 2 + 2 * needed;
    return r->steps == AUTOMATIC && gained > beyond_reach && lost > beyond_reach &&
           lost > gained / 4;
}

step_verdict steps_judge(const forecast *o, const run_spec *r, const step_evidence *e,
                         int overflows) {
    if (!precision_suffices(o, r, e))
        return (step_verdict){.status = STATUS_UNRESOLVED};
    if (!e->overflowed) {
        const double factor = r->trusted ? 0 : steps_shortfall(o, r, e);
        if (factor > 1 && is_held_by_method(o, r, e))
            return overflows > 0 ? (step_verdict){.status = STATUS_ESCAPED}
                                 : refine(STATUS_ESCAPED, e->steps, CONFIRMING_REFINEMENT);
        return factor <= 1 ? (step_verdict){.status = STATUS_OK}
                           : refine(STATUS_UNRESOLVED, e->steps, factor);
    }
    /* A step that is too long even for the linear terms overflows whatever the orbit does. */
    if (!o->can_escape || o->start_rate * o->period / e->steps > 1)
        return refine(STATUS_UNRESOLVED, e->steps, OVERFLOW_REFINEMENT);
    const model_rules *rules = r->model->rules;
    return overflows >= rules->escape_repeats
               ? (step_verdict){.status = STATUS_ESCAPED}
               : refine(STATUS_ESCAPED, e->steps, rules->escape_refinement);
}
