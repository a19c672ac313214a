/* What the host works out from a map, where that differs from an equation's. */
#include <math.h>

#include "analysis/dense.h"
#include "base/portable.h"
#include "model/model.h"

#define SAME_AREA 1e-9

enum { TRIALS = 16 };

/* At states with nothing special about them, and likewise the constants that are swept. */
static bool keeps_volume(const model *m, const model_options *o) {
    const int n = m->dimension;
    int judged = 0;
    for (uint32_t trial = 0; n <= MAX_MATRIX_DIM && trial < TRIALS; trial++) {
        point at = {0};
        double jacobian[MAX_MATRIX_DIM * MAX_MATRIX_DIM], next[MAX_DIM];
        for (int i = 0; i < n + m->system->constant_count; i++) {
            uint32_t words[4];
            same_philox(0, trial, (uint64_t)i, words);
            const double any = words[0] * 0x1p-32 * (words[1] % 2 && trial % 2 ? -3 : 2);
            at.start[i] = i < n || isnan(o->fixed[i - n]) ? any : o->fixed[i - n];
        }
        model_jacobian(m, &at, jacobian, next);
        const double excess = fabs(fabs(dense_determinant(n, jacobian)) - 1);
        if (excess > SAME_AREA)
            return false;
        judged += !isnan(excess);
    }
    return judged > 0;
}

static bool write_code(model *m, const model_options *o, failure *why) {
    const bool ok = typed_rules.write_code(m, o, why);
    m->code.conservative = ok && keeps_volume(m, o);
    return ok;
}

static forecast foresee(const model *m, const point *p, double period, int periods) {
    double scale = 0;
    (void)periods;
    for (int i = 0; i < m->dimension; i++)
        scale = fabs(p->start[i]) > scale ? fabs(p->start[i]) : scale;
    scale = scale > 0 && !m->angles ? fmin(fmax(scale, 1e-3), 1) : 1;
    return (forecast){.period = period,
                      .scale = fmax(scale, p->scale),
                      .damping = m->code.conservative ? 0 : NAN,
                      .can_escape = true};
}

/* A rotation needs a circle: in one variable, an angle or a jump. */
static void find_traits(const model *m, const point *p, const forecast *o, const orbit_end *end,
                        motion_evidence *e) {
    const bool noisy = point_is_noisy(m, p);
    (void)o, (void)end;
    e->dissipative = e->neutral = !m->code.conservative;
    e->can_be_chaotic = (!m->system->linear || m->angles) && !(e->growth < e->growth_error);
    e->can_be_quasiperiodic = m->code.conservative && !noisy && !m->drifts &&
                              (!m->system->linear || m->angles || m->dimension > 1);
    e->can_have_attracting_torus =
        !noisy && !m->drifts && (m->dimension > 1 || m->angles || m->jumps);
    e->can_repeat = !noisy;
    e->contraction = INFINITY; /* a map's twin is renewed too often for rounding to add up */
}

const model_rules map_rules = {.write_code = write_code,
                               .coefficients = typed_coefficients,
                               .foresee = foresee,
                               .traits = find_traits};
