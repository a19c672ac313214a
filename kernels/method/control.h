/* The choice of each lane's step, for the method that the includer has named in METHOD.
 *
 * A run is a row of stages, on whose ends the steps land: the forcing periods, or a flow's
 * transient and its measured part. Nothing else bends a step, so what is recorded changes no bit of
 * the orbit. */
#ifndef DUFFING_KERNELS_METHOD_CONTROL_H
#define DUFFING_KERNELS_METHOD_CONTROL_H

#include "kernels/math/elementary.h"
#include METHOD

#define TINY 1e-290           /* a variable below this is 0, as subnormal numbers are slow */
#define ROUNDING 1e-14        /* as a share of a variable's scale: no step is asked to be better */
#define LEAST_SIZE 0x1p-7     /* likewise: the size of a variable that passes through 0 */
#define SHORTEST_STEP 0x1p-50 /* as a share of the time */
#define SAFETY 0.85
#define MOST_GROWTH 6
#define MOST_SHRINKING 0.2

typedef struct {
    real first, length; /* in periods */
    real period, end;   /* in time */
    real longest;       /* step */
} stage;

/* A stage is known by the periods before it. */
FN stage enter_stage(const job *j, const stored *block, job_group group, real first, equation *e) {
    real late = get(block, j->row.step) * splat(group.steps);
    stage s = {first, splat(1), late, late, late * splat(0.125)};
    e->phase_rate = FLOW ? splat(1) : splat(1) / late;
    if (!FLOW)
        return s;
    real early = get(block, j->row.early_step) * splat(group.steps);
    mask transient = first < splat(j->transient);
    s.length = choose(transient, splat(j->transient), splat(j->periods - j->transient));
    s.period = choose(transient, early, late);
    s.end = s.period * s.length;
    s.longest = s.end * splat(1.0 / 64);
    if (READS_TIME) {
        s.longest = larger(s.period * splat(0.125), s.end * splat(0x1p-16));
        e->c[COEF_PERIOD % AT_LEAST_ONE(COEFFICIENTS)] = splat(1);
        e->c[COEF_ORIGIN] = choose(transient, splat(0), early * splat(j->transient));
    }
    return s;
}

/* In periods since the start of the run. */
FN real position_in(const stage *s, real t) {
    return choose(t < s->end, s->first + t / s->period, s->first + s->length);
}

/* The factor on the step that would bring the error to SAFETY^ERROR_POWER. The bits of a number
 * are its logarithm within 0.09, which is close enough and far cheaper than a root. */
FN real step_factor(real squared_error) {
    const double one = (double)BIAS * (1 << 20);
    real logarithm = real_from_word((bits_of(squared_error) & ~SIGN_BIT) >> 32) - splat(one);
    real root =
        real_of(bits_of(FMA(logarithm, splat(-0.5 / ERROR_POWER), splat(one + ROUNDER))) << 32);
    return larger(smaller(root * splat(SAFETY), splat(MOST_GROWTH)), splat(MOST_SHRINKING));
}

/* Each variable is held to the tolerance at its own size. One whose rate vanishes with it, as a
 * population's does, keeps that accuracy however small it gets. Any other is a sum of larger terms
 * near 0, and has their rounding. */
FN real orbit_error(const job *j, const departure *from, const arrival *to, const real *least) {
    real weight[DIM];
    EACH (i, DIM) {
        real size = larger(magnitude(from->y[i]), magnitude(to->y[i]));
        weight[i] =
            splat(1) / FMA(size, splat(j->tolerance), FMA(least[i], splat(ROUNDING), splat(TINY)));
    }
    return method_error(to, weight);
}

/* Keeps NaN from either side. */
FN real worse(real a, real b) {
    return choose(is_finite(b), larger(a, b), b);
}

#endif
