/* docs/accuracy.md derives the limits used here. */
#include "sweep/steps.h"

#include <math.h>

#include "base/portable.h"
#include "sweep/oscillator.h"

#define LONGEST_STEP 0.025
#define AIMED_ANGLE 0.1 /* rate x step, at the orbit's stiffest */
#define MAX_ANGLE 0.25
#define MAX_LOCAL_ERROR 1e-5
#define MAX_AMPLITUDE_LOSS 4e-4 /* the promise is 5e-4; the rest covers the sampling */
#define MAX_AREA_DEFECT 2e-3

int steps_rung(double steps) {
    int rung = LOWEST_RUNG;
    while (rung < HIGHEST_RUNG && !(rung >= steps))
        rung = rung % 3 == 0 ? rung / 3 * 4 : rung / 2 * 3;
    return rung;
}

/* The time over which the method's damping adds up. After 30 / delta, real damping has left less
 * than a millionth of whatever came before. */
static double memory(const point *p, const recipe *r) {
    const double time = oscillator_forcing_period(p) * recipe_length(r);
    const double delta = p->value[PARAMETER_DELTA];
    return delta * time > 30 ? 30 / delta : time;
}

/* RK4 shrinks an oscillation of angular frequency w by (w h)^6 / 144 a step. */
static double amplitude_loss(double stiffness_cube, double steps) {
    return stiffness_cube / 144 * steps;
}

static double cube(double x) {
    return x * x * x;
}

int steps_first_guess(const point *p, const recipe *r) {
    const double period = oscillator_forcing_period(p), time = memory(p, r);
    const double delta = p->value[PARAMETER_DELTA];
    const double linear = fabs(p->value[PARAMETER_ALPHA]) + delta * delta;
    const double stiffest = linear + 3 * fabs(p->value[PARAMETER_BETA]) * oscillator_reach(p, time);
    int steps = steps_rung(period / fmin(LONGEST_STEP, AIMED_ANGLE / sqrt(stiffest)));
    /* Over a free swing in a quartic well, the mean of x^6 is 0.28 of its peak. */
    const double mean_cube = cube(linear) + 0.3 * (cube(stiffest) - cube(linear));
    for (; steps < HIGHEST_RUNG; steps = steps_rung(steps + 1)) {
        const double h = period / steps;
        if (amplitude_loss(mean_cube * cube(h * h), time / h) <= MAX_AMPLITUDE_LOSS)
            break;
    }
    return steps;
}

/* How many times more steps the worst check asks for: at most 1 if all pass. */
static double shortfall(const point *p, const recipe *r, const step_evidence *e) {
    const double time = memory(p, r), h = oscillator_forcing_period(p) / e->steps;
    const double forcing_angle = p->value[PARAMETER_GAMMA] != 0 ? FULL_TURN / e->steps : 0;
    const double angle = fmax(sqrt(e->stiffness_max), forcing_angle) / MAX_ANGLE;
    const double area = fabs(e->exponent_sum + p->value[PARAMETER_DELTA]) * time;
    const double loss = amplitude_loss(e->stiffness_cube, time / h);
    /* These three fall with the fifth power of the step. fmax passes over a NaN area. */
    const double worst = fmax(fmax(e->local_error / MAX_LOCAL_ERROR, loss / MAX_AMPLITUDE_LOSS),
                              area / MAX_AREA_DEFECT);
    return fmax(angle, worst > 1 ? same_root(worst, 5) : 0);
}

static step_verdict refine(status now, int steps, double factor) {
    const double wanted = steps * fmin(factor * 1.02, 8);
    return (step_verdict){now, steps < HIGHEST_RUNG ? steps_rung(wanted) : 0};
}

step_verdict steps_judge(const point *p, const recipe *r, const step_evidence *e,
                         bool overflowed_before) {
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
