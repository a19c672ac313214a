/* docs/accuracy.md derives the limits used here. */
#include "run/steps.h"

#include <math.h>

#include "base/portable.h"
#include "kernels/nodes.h"

#define MAX_LOCAL_ERROR 1e-5
#define MAX_AMPLITUDE_LOSS 4e-4 /* the promise is 5e-4; the rest covers the sampling */
#define MAX_AREA_DEFECT 2e-3
#define FLOAT_ROUNDING 0x1p-25 /* of the state in one step, as a share of its size */
#define FLOAT_RANGE 1e9        /* sizes beyond this, or its inverse, leave a float no headroom */

/* An angle is a rate times the step. A resolved step stretches by at most e^max_angle, so a window
 * cannot take the twin out of the linear range. */
static const struct {
    int order, fewest_steps, window;
    double longest_step, aimed_angle, max_angle;
    double damping; /* an oscillation loses this times (w h)^6 of its amplitude in a step */
} methods[METHOD_COUNT] = {[METHOD_RK4] = {4, 256, RK4_WINDOW, 0.025, 0.1, 0.25, 1.0 / 144},
                           [METHOD_SPLIT6] = {6, LOWEST_RUNG, SPLIT6_WINDOW, 0.25, 0.6, 1, 0}};

int steps_rung(double steps) {
    int rung = LOWEST_RUNG;
    while (rung < HIGHEST_RUNG && !(rung >= steps))
        rung += rung % 3 == 0 ? rung / 3 : rung == LOWEST_RUNG ? rung : rung / 2;
    return rung;
}

int steps_window(const recipe *r) {
    /* A float has room for less stretching. The built-in equation's real rates are known ahead, so
     * there the first guess shortens the steps instead, where it must. */
    const bool halved =
        r->precision == PRECISION_SINGLE && (r->model->typed || r->method != METHOD_RK4);
    return methods[r->method].window / (halved ? 2 : 1);
}

/* The time over which the method's damping adds up. After 30 / delta, real damping has left less
 * than a millionth of whatever came before. Each pair of variables gets its share of the trace. */
static double memory(const outlook *o, const recipe *r, double mean_trace) {
    const double time = o->period * recipe_length(r);
    const double delta =
        (isnan(o->damping) ? -mean_trace : o->damping) / fmax(1, r->model->dimension / 2.0);
    return delta * time > 30 ? 30 / delta : time;
}

static double amplitude_loss(const recipe *r, double stiffness_cube, double steps) {
    return stiffness_cube * methods[r->method].damping * steps;
}

int steps_first_guess(const outlook *o, const recipe *r) {
    const double period = o->period, time = memory(o, r, 0), mean_cube = o->mean_cube;
    const double step =
        fmin(methods[r->method].longest_step,
             methods[r->method].aimed_angle /
                 fmax(sqrt(o->stiffest), r->precision == PRECISION_SINGLE ? 2 * o->start_rate : 0));
    int steps =
        steps_rung(fmax(period / step, r->model->flow ? 0 : methods[r->method].fewest_steps));
    for (; steps < HIGHEST_RUNG; steps = steps_rung(steps + 1)) {
        const double h = period / steps;
        if (amplitude_loss(r, mean_cube * cube(h * h), time / h) <= MAX_AMPLITUDE_LOSS)
            break;
    }
    return steps;
}

/* How many times more steps the worst check asks for: at most 1 if all pass. */
static double shortfall(const outlook *o, const recipe *r, const step_evidence *e) {
    const double time = memory(o, r, e->mean_trace), h = o->period / e->steps;
    const double forcing_angle = o->driven ? FULL_TURN / e->steps : 0;
    /* With more variables the stiffness adds up several couplings, and overstates the rate. */
    const double rate = sqrt(e->stiffness_max) / (r->model->dimension > 2 ? 1.5 : 1);
    const double angle = fmax(rate, forcing_angle) / methods[r->method].max_angle;
    /* In floats the sum of the exponents shows rounding, which shorter steps would not cure. */
    const double area =
        r->precision == PRECISION_SINGLE ? 0 : fabs(e->exponent_sum + o->damping) * time;
    const double loss = amplitude_loss(r, e->stiffness_cube, time / h);
    /* These three fall with the power order + 1 of the step. fmax passes over a NaN area. */
    const double worst = fmax(fmax(e->local_error / MAX_LOCAL_ERROR, loss / MAX_AMPLITUDE_LOSS),
                              area / MAX_AREA_DEFECT);
    return fmax(angle, worst > 1 ? same_root(worst, methods[r->method].order + 1) : 0);
}

/* Whether a float's rounding, as a random walk, keeps to the limit on the amplitude. */
static bool precision_suffices(const outlook *o, const recipe *r, const step_evidence *e) {
    if (r->precision != PRECISION_SINGLE || r->trusted)
        return true;
    const double scale = o->scale;
    const double walk = sqrt(memory(o, r, e->mean_trace) / o->period * e->steps);
    return FLOAT_ROUNDING * walk <= MAX_AMPLITUDE_LOSS && scale < FLOAT_RANGE &&
           scale > 1 / FLOAT_RANGE;
}

static step_verdict refine(status now, int steps, double factor) {
    const double wanted = steps * fmin(factor * 1.02, 8);
    return (step_verdict){now, steps < HIGHEST_RUNG ? steps_rung(wanted) : 0};
}

step_verdict steps_judge(const outlook *o, const recipe *r, const step_evidence *e, int overflows) {
    if (!precision_suffices(o, r, e))
        return (step_verdict){STATUS_UNRESOLVED, 0};
    if (!e->overflowed) {
        const double factor = r->trusted ? 0 : shortfall(o, r, e);
        return factor <= 1 ? (step_verdict){STATUS_OK, 0}
                           : refine(STATUS_UNRESOLVED, e->steps, factor);
    }
    /* A step that is too long even for the linear terms overflows whatever the orbit does. */
    if (!o->can_escape || o->start_rate * o->period / e->steps > 1)
        return refine(STATUS_UNRESOLVED, e->steps, 3.9);
    /* A typed equation may turn stiff along its orbit, and gets more and bolder tries. */
    const bool typed = r->model->typed != NULL;
    return overflows >= (typed ? 3 : 1) ? (step_verdict){STATUS_ESCAPED, 0}
                                        : refine(STATUS_ESCAPED, e->steps, typed ? 3.9 : 1.9);
}
