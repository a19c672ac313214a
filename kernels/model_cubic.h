/* x'' + x^3 = sin(omega t): model_duffing.h with the default coefficients put in. It gives the
 * same bits there, and takes an RK4 step from 29 instructions down to 18. */
#ifndef DUFFING_KERNELS_MODEL_CUBIC_H
#define DUFFING_KERNELS_MODEL_CUBIC_H

#include "job.h"
#include "lanes.h"

enum { DIM = 2, COEFFICIENTS = 1 /* unused: C has no empty arrays */, WAVES = 1, FORCES = 1 };

FN void model_force(const real *c, const double *wave, real *force) {
    (void)c;
    force[0] = splat(wave[WAVE_SIN]);
}

FN void model_acceleration(const real *c, const real *force, const real *y, real *a) {
    (void)c;
    a[0] = FMA(-(y[0] * y[0]), y[0], force[0]);
}

FN void model_tangent(const real *c, const real *y, const real *dy, real *da) {
    (void)c;
    da[0] = y[0] * y[0] * -3.0 * dy[0];
}

FN real model_stiffness(const real *c, const real *y) {
    (void)c;
    return y[0] * y[0] * 3.0;
}

#endif
