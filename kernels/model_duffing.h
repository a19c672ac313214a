/* x'' + delta x' + alpha x + beta x^3 = by_sin sin(omega t) + by_cos cos(omega t).
 *
 * A model states its sizes and gives four functions of the coefficients c and the state
 * y = (positions, velocities). The kernels know nothing else about the equation. */
#ifndef DUFFING_KERNELS_MODEL_DUFFING_H
#define DUFFING_KERNELS_MODEL_DUFFING_H

#include "job.h"
#include "lanes.h"

enum { DIM = 2, COEFFICIENTS = COEF_COUNT, WAVES = 2, FORCES = 1 };

/* The terms that depend on time alone, from the tabulated waves. */
FN void model_force(const real *c, const double *wave, real *force) {
    force[0] = FMA(c[COEF_BY_SIN], splat(wave[WAVE_SIN]), c[COEF_BY_COS] * wave[WAVE_COS]);
}

FN void model_acceleration(const real *c, const real *force, const real *y, real *a) {
    real spring = FMA(c[COEF_BETA], y[0] * y[0], c[COEF_ALPHA]);
    a[0] = FMA(-spring, y[0], FMA(-c[COEF_DELTA], y[1], force[0]));
}

FN real local_spring(const real *c, const real *y) {
    return FMA(c[COEF_BETA] * 3.0, y[0] * y[0], c[COEF_ALPHA]);
}

/* The change of the acceleration when y changes by dy. */
FN void model_tangent(const real *c, const real *y, const real *dy, real *da) {
    da[0] = FMA(-local_spring(c, y), dy[0], -c[COEF_DELTA] * dy[1]);
}

/* The square of the fastest rate in the linearised flow at y, within a factor of two. */
FN real model_stiffness(const real *c, const real *y) {
    return FMA(c[COEF_DELTA], c[COEF_DELTA], magnitude(local_spring(c, y)));
}

#endif
