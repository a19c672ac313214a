/* docs/accuracy.md gives the reasons for these limits. */
#include "solve/ladder.h"

#include <math.h>

#include "base/portable.h"
#include "solve/oversight.h"

enum { MOST_CHEAP_STEPS = 2048 }; /* of RK4 in a period */

#define NOISY_KINK_REFINEMENT 8.0
#define AIMED_ANGLE 0.04
#define MARGIN 1.15 /* on the steps that an orbit has needed so far */
/* RK4's twin and search for a period have one scale for all variables. */
#define WIDEST_SCALES 1e3

/* Its errors fall at random. Another step brings other noise, so to run again those that fail by
 * chance would pick among the paths. */
static bool has_noisy_kinks(const run_spec *r, const point *p) {
    return r->model->has_kinks && point_is_noisy(r->model, p);
}

trial ladder_first(const run_spec *r, const point *p) {
    trial t = {p, spec_forecast(r, p), p->steps, r->method, 0, 0};
    if (r->method->oversight) {
        r->method->oversight->begin(r, &t);
        return t;
    }
    if (r->automatic && p->steps != AUTOMATIC) {
        t.method = &methods[p->method];
    } else if (r->automatic && !r->method->adaptive) {
        const double radians = t.forecast.period * sqrt(t.forecast.stiffest);
        t.steps = steps_round_up(fmax(r->method->fewest_steps, radians / AIMED_ANGLE));
        t.method = t.steps > MOST_CHEAP_STEPS ? r->method->fallback : r->method;
    }
    const run_spec own = spec_by(r, t.method);
    if (t.steps == AUTOMATIC || t.method->adaptive)
        t.steps = steps_first_guess(&t.forecast, &own);
    if (p->steps == AUTOMATIC && has_noisy_kinks(r, p))
        t.steps = steps_round_up(NOISY_KINK_REFINEMENT * t.steps);
    return t;
}

static step_verdict hand_on(const method *to) {
    return (step_verdict){STATUS_UNRESOLVED, to->fewest_steps, to};
}

static step_verdict judge_adaptive(const run_spec *r, const trial *t, const step_evidence *e) {
    static const status by_fault[] = {[FAULT_NONE] = STATUS_OK,
                                      [FAULT_ESCAPED] = STATUS_ESCAPED,
                                      [FAULT_STALLED] = STATUS_UNRESOLVED,
                                      [FAULT_UNDEFINED] = STATUS_UNDEFINED,
                                      [FAULT_STIFF] = STATUS_UNRESOLVED,
                                      [FAULT_STOPPED] = STATUS_STOPPED};
    status found = by_fault[e->fault];
    if (found == STATUS_OK && (e->overflowed || !isfinite(e->local_error)))
        found = e->overflowed ? STATUS_ESCAPED : STATUS_UNRESOLVED;
    /* Where volume grows everywhere, ever shorter steps are those of a runaway orbit. */
    if (e->fault == FAULT_STALLED && t->forecast.damping < 0)
        found = STATUS_ESCAPED;
    const method *fallback = spec_fallback(r, r->method);
    return found == STATUS_UNRESOLVED && fallback && !r->lap ? hand_on(fallback)
                                                             : (step_verdict){.status = found};
}

/* The kernels end an orbit as soon as it is too rough, which reads as an overflow. */
static step_verdict hold_to_tolerance(const run_spec *r, const trial *t, const step_evidence *e) {
    const double rough = e->roughness / steps_roughest(r->tolerance);
    double factor = rough > 1 ? same_root(rough, 3) : 0;
    /* What else an ended orbit leaves depends on how long its group went on. */
    if (!e->overflowed)
        factor =
            fmax(fmax(factor, steps_shortfall(&t->forecast, r, e)),
                 e->local_error > r->tolerance ? same_root(e->local_error / r->tolerance, 5) : 0);
    if (!(t->steps * factor * MARGIN <= MOST_CHEAP_STEPS) || (e->overflowed && !(rough > 1)) ||
        (e->scale_ratio > WIDEST_SCALES && !e->overflowed))
        return hand_on(r->method->fallback);
    return factor <= 1 ? (step_verdict){.status = STATUS_OK}
                       : (step_verdict){STATUS_UNRESOLVED,
                                        steps_round_up(t->steps * factor * MARGIN), NULL};
}

step_verdict ladder_judge(const run_spec *r, const trial *t, const step_evidence *e,
                          int overflows) {
    for (int i = 0; e->overflowed && !r->trusted && i < r->model->dimension; i++)
        if (!isfinite(t->point->start[i])) /* as it was derived */
            return (step_verdict){.status = STATUS_UNDEFINED};
    if (r->method->oversight)
        return r->method->oversight->judge(r, t, e, overflows);
    if (r->method->adaptive)
        return judge_adaptive(r, t, e);
    step_evidence own = *e;
    if (has_noisy_kinks(r, t->point))
        own.roughness = 0, own.local_error *= 0, e = &own;
    if (t->point->steps != AUTOMATIC)
        return (step_verdict){.status = steps_judge(&t->forecast, r, e, overflows).status};
    return r->automatic ? hold_to_tolerance(r, t, e) : steps_judge(&t->forecast, r, e, overflows);
}
