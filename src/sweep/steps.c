/* docs/accuracy.md derives the limits used here. */
#include "sweep/steps.h"

#include <math.h>

#include "base/portable.h"
#include "kernels/nodes.h"
#include "sweep/oscillator.h"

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
    return methods[r->method].window / (r->precision == PRECISION_SINGLE ? 2 : 1);
}

/* The time over which the method's damping adds up. After 30 / delta, real damping has left less
 * than a millionth of whatever came before. */
static double memory(const point *p, const recipe *r) {
    const double time = oscillator_forcing_period(p) * recipe_length(r);
    const double delta = p->value[PARAMETER_DELTA];
    return delta * time > 30 ? 30 / delta : time;
}

static double amplitude_loss(const recipe *r, double stiffness_cube, double steps) {
    return stiffness_cube * methods[r->method].damping * steps;
}

static double cube(double x) {
    return x * x * x;
}

int steps_first_guess(const point *p, const recipe *r) {
    const double period = oscillator_forcing_period(p), time = memory(p, r);
    const double delta = p->value[PARAMETER_DELTA];
    const double linear = fabs(p->value[PARAMETER_ALPHA]) + delta * delta;
    const double stiffest = linear + 3 * fabs(p->value[PARAMETER_BETA]) * oscillator_reach(p, time);
    const double step =
        fmin(methods[r->method].longest_step, methods[r->method].aimed_angle / sqrt(stiffest));
    int steps = steps_rung(fmax(period / step, methods[r->method].fewest_steps));
    /* Over a free swing in a quartic well, the mean of x^6 is 0.28 of its peak. */
    const double mean_cube = cube(linear) + 0.3 * (cube(stiffest) - cube(linear));
    for (; steps < HIGHEST_RUNG; steps = steps_rung(steps + 1)) {
        const double h = period / steps;
        if (amplitude_loss(r, mean_cube * cube(h * h), time / h) <= MAX_AMPLITUDE_LOSS)
            break;
    }
    return steps;
}

/* How many times more steps the worst check asks for: at most 1 if all pass. */
static double shortfall(const point *p, const recipe *r, const step_evidence *e) {
    const double time = memory(p, r), h = oscillator_forcing_period(p) / e->steps;
    const double forcing_angle = p->value[PARAMETER_GAMMA] != 0 ? FULL_TURN / e->steps : 0;
    const double angle = fmax(sqrt(e->stiffness_max), forcing_angle) / methods[r->method].max_angle;
    /* In floats the sum of the exponents shows rounding, which shorter steps would not cure. */
    const double area = r->precision == PRECISION_SINGLE
                            ? 0
                            : fabs(e->exponent_sum + p->value[PARAMETER_DELTA]) * time;
    const double loss = amplitude_loss(r, e->stiffness_cube, time / h);
    /* These three fall with the power order + 1 of the step. fmax passes over a NaN area. */
    const double worst = fmax(fmax(e->local_error / MAX_LOCAL_ERROR, loss / MAX_AMPLITUDE_LOSS),
                              area / MAX_AREA_DEFECT);
    return fmax(angle, worst > 1 ? same_root(worst, methods[r->method].order + 1) : 0);
}

/* Whether a float's rounding, as a random walk, keeps to the limit on the amplitude. */
static bool precision_suffices(const point *p, const recipe *r, int steps) {
    if (r->precision != PRECISION_SINGLE || r->trusted)
        return true;
    const double scale = oscillator_scale(p);
    const double walk = sqrt(memory(p, r) / oscillator_forcing_period(p) * steps);
    return FLOAT_ROUNDING * walk <= MAX_AMPLITUDE_LOSS && scale < FLOAT_RANGE &&
           scale > 1 / FLOAT_RANGE;
}

static step_verdict refine(status now, int steps, double factor) {
    const double wanted = steps * fmin(factor * 1.02, 8);
    return (step_verdict){now, steps < HIGHEST_RUNG ? steps_rung(wanted) : 0};
}

step_verdict steps_judge(const point *p, const recipe *r, const step_evidence *e,
                         bool overflowed_before) {
    if (!precision_suffices(p, r, e->steps))
        return (step_verdict){STATUS_UNRESOLVED, 0};
    if (!e->overflowed) {
        const double factor = r->trusted ? 0 : shortfall(p, r, e);
        return factor <= 1 ? (step_verdict){STATUS_OK, 0}
                           : refine(STATUS_UNRESOLVED, e->steps, factor);
    }
    /* A step that is too long even for the linear terms overflows whatever the orbit does. */
    const double rate = sqrt(fabs(p->value[PARAMETER_ALPHA])) + fabs(p->value[PARAMETER_DELTA]);
    if (!oscillator_can_escape(p) || rate * oscillator_forcing_period(p) / e->steps > 1)
        return refine(STATUS_UNRESOLVED, e->steps, 3.9);
    return overflowed_before ? (step_verdict){STATUS_ESCAPED, 0}
                             : refine(STATUS_ESCAPED, e->steps, 1.9);
}
