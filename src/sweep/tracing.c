#include "sweep/tracing.h"

#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "sweep/oscillator.h"

/* In forcing periods. Chaos that outlasts the second is taken for an attractor. */
enum { CYCLE_TRACE = 2 * MAX_PERIOD, CHAOS_TRACE = 8192 };

/* Both Floquet multipliers lie within the unit circle. */
static bool is_stable(const point *p, const double *monodromy, int periods) {
    const double contraction = p->value[PARAMETER_DELTA] * oscillator_forcing_period(p) * periods;
    return fabs(monodromy[0] + monodromy[3]) < 1 + same_exp(-fmin(contraction, 700));
}

static bool learn_cycle(const scout *s, const results *traced, size_t i) {
    const regime kind = (regime)*results_int8(traced, DATASET_REGIME, i);
    const double size =
        fmax(*results_doubles(traced, DATASET_AMPLITUDE, i), oscillator_scale(&s->point));
    if (kind != REGIME_PERIODIC && kind != REGIME_EQUILIBRIUM)
        return true;
    const int period = *results_int32(traced, DATASET_PERIOD, i), length = period ? period : 1;
    const double *end = results_doubles(traced, DATASET_POINCARE, i + 1);
    const ending last = {{end[-2], end[-1]}, false};
    if (atlas_knows(s->atlas, &last)) /* it has slid off a saddle, onto a known cycle */
        return true;
    return atlas_add_cycle(
        s->atlas, end - (size_t)length * STATE_SIZE, (size_t)length, period, size,
        is_stable(&s->point, results_doubles(traced, DATASET_MONODROMY, i), length));
}

static bool learn_chaos(const scout *s, const results *traced, size_t i) {
    if (*results_int8(traced, DATASET_STATUS, i) == STATUS_ESCAPED)
        return true;
    return atlas_add_chaos(s->atlas, results_doubles(traced, DATASET_POINCARE, i), CHAOS_TRACE,
                           *results_int8(traced, DATASET_REGIME, i) == REGIME_CHAOTIC);
}

bool tracing_run(solver *s, const recipe *sweep, const scout *scouts, size_t count, failure *why) {
    const bool chaotic = scouts[0].ending.chaotic;
    recipe r = recipe_onward(sweep, chaotic ? CHAOS_TRACE : CYCLE_TRACE);
    r.poincare = r.periods;
    r.lyapunov = chaotic ? WITH_TWIN : WITH_JACOBIAN;
    results traced = {0};
    point *points = malloc(count * sizeof *points);
    for (size_t i = 0; points && i < count; i++) {
        points[i] = scouts[i].point;
        point_start_at(&points[i], scouts[i].ending.state);
    }
    bool ok = (points || NO_MEMORY(why)) && results_create(&traced, &r, count, why) &&
              solver_run(s, &r, points, count, &traced, why);
    for (size_t i = 0; ok && i < count; i++)
        if (!atlas_knows(scouts[i].atlas, &scouts[i].ending))
            ok = (chaotic ? learn_chaos : learn_cycle)(&scouts[i], &traced, i) || NO_MEMORY(why);
    results_free(&traced);
    free(points);
    return ok;
}
