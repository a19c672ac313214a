/* x'' + x^3 = sin(omega t): duffing.h with the default coefficients put in. It gives the
 * same bits there, and takes an RK4 step from 30 instructions down to 18. */
#ifndef DUFFING_KERNELS_MODEL_CUBIC_H
#define DUFFING_KERNELS_MODEL_CUBIC_H

#include "kernels/job.h"
#include "kernels/target/target.h"

#if !defined(ALL_COEFFICIENTS)
#define ALL_COEFFICIENTS 0
#endif

enum { DIM = 2, COEFFICIENTS = ALL_COEFFICIENTS, WAVES = 1, FORCES = 1, NOISY_VARIABLE = 1 };
enum { SECOND_ORDER = 1, DAMPED = 0, FLOW = 0, READS_TIME = 0, HAS_ANGLES = 0, SECTION_WRAPS = 0 };
enum { CHECKS_EVERY_STEP = 0, CAN_SETTLE = 0, TANGENTS = DIM, THIN = 0 };

/* Beside the cost of noise, the saving is not worth the time to compile it. */
#if !defined(MODEL_FEATURE_SETS)
#define MODEL_FEATURE_SETS(X) X(0) X(1) X(2) X(3)
#endif

FN void model_force(const real *c, const real *wave, real *force) {
    (void)c;
    force[0] = wave[WAVE_SIN];
}

FN void model_rates(const real *c, const real *force, const real *y, real *a) {
    (void)c;
    a[0] = FMA(-(y[0] * y[0]), y[0], force[0]);
}

FN void model_add_tangent(const real *c, const real *force, const real *y, const real *dy,
                          real *da) {
    (void)c, (void)force;
    da[0] = FMA(y[0] * y[0] * splat(-3), dy[0], da[0]);
}

FN void model_damping(const real *c, real *damping) {
    (void)c;
    damping[0] = splat(0);
}

FN void model_gauge(const real *c, const real *force, const real *y, real *stiffness, real *trace) {
    (void)c, (void)force;
    *stiffness = y[0] * y[0] * splat(3);
    *trace = splat(0);
}

FN real model_section(const real *c, const real *force, const real *y) {
    (void)c, (void)force;
    return -y[1];
}

#endif
