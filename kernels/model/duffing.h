/* x'' + delta x' + alpha x + beta x^3 = by_sin sin(omega t) + by_cos cos(omega t).
 *
 * A model states its sizes and its kind, and gives these functions of the coefficients c and the
 * state y. The kernels know nothing else about the equation. In a model of the second order, y
 * holds each position followed by its velocity, and the rates are the accelerations alone. */
#ifndef DUFFING_KERNELS_MODEL_DUFFING_H
#define DUFFING_KERNELS_MODEL_DUFFING_H

#include "kernels/job.h"
#include "kernels/math/elementary.h"

#if !defined(ALL_COEFFICIENTS) /* measures add their own */
#define ALL_COEFFICIENTS COEF_COUNT
#endif

enum { DIM = 2, COEFFICIENTS = ALL_COEFFICIENTS, WAVES = 2, FORCES = 1, NOISY_VARIABLE = 1 };
enum { SECOND_ORDER = 1, DAMPED = 1, FLOW = 0, READS_TIME = 0, HAS_ANGLES = 0, SECTION_WRAPS = 0 };
enum {
    SWITCHES = 0,
    FIRST_SIDE = COEFFICIENTS,
    COUPLED_SWITCHES = 0,
    EVENTS = 0,
    STOPS = 0,
    PACED = 0
};
enum { NESTED_SWITCHES = 0, COUNTS_TURNS = 0 };
enum { CHECKS_EVERY_STEP = 0 }; /* it is smooth, so the probes suffice */
enum { CAN_SETTLE = 1 };
enum { TANGENTS = DIM, THIN = 0 }; /* see propagate.h */

#if !defined(MODEL_FEATURE_SETS) /* at run time, only the one that is needed */
#define MODEL_FEATURE_SETS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#endif

/* A splitting method takes the damping out of the rates, and solves it exactly. */
#if defined(DAMPING_APART)
#define WITH_DRAG(c, v, rest) (rest)
#else
#define WITH_DRAG(c, v, rest) FMA(-(c)[COEF_DELTA], v, rest)
#endif

/* At a phase that rises from 0 to 1 over a period. Methods with a fixed step have them in tables.
 */
FN void model_waves(real phase, real *wave) {
    portable_sincos(phase, &wave[WAVE_SIN], &wave[WAVE_COS]);
}

/* The terms that depend on time alone. */
FN void model_force(const real *c, const real *wave, real *force) {
    force[0] = FMA(c[COEF_BY_SIN], wave[WAVE_SIN], c[COEF_BY_COS] * wave[WAVE_COS]);
}

FN void model_rates(const real *c, const real *force, const real *y, real *a) {
    real spring = FMA(c[COEF_BETA], y[0] * y[0], c[COEF_ALPHA]);
    a[0] = FMA(-spring, y[0], WITH_DRAG(c, y[1], force[0]));
}

FN real local_spring(const real *c, const real *y) {
    return FMA(c[COEF_BETA] * splat(3), y[0] * y[0], c[COEF_ALPHA]);
}

/* Adds the change of the rates when y changes by dy. */
FN void model_add_tangent(const real *c, const real *force, const real *y, const real *dy,
                          real *da) {
    (void)force;
    da[0] = FMA(-local_spring(c, y), dy[0], WITH_DRAG(c, dy[1], da[0]));
}

/* For each velocity. Only a splitting method asks. */
FN void model_damping(const real *c, real *damping) {
    damping[0] = c[COEF_DELTA];
}

/* Of the linearised flow at y: the square of its fastest rate, within a factor of two, and its
 * trace. */
FN void model_gauge(const real *c, const real *force, const real *y, real *stiffness, real *trace) {
    (void)force;
    *stiffness = FMA(c[COEF_DELTA], c[COEF_DELTA], magnitude(local_spring(c, y)));
    *trace = -c[COEF_DELTA];
}

/* This model has no switches. For each, these give what turns negative where its side has to
 * change; the rate of that, where the state's is dy; and the numbers from SURFACE_VALUE on. The
 * pace is the fastest angular frequency in time. */
#define model_guards(c, force, y, out) ((void)(y))
#define model_guard_slopes(c, force, y, dy, out) ((void)(y), (void)(dy), *(out) = splat(0))
#define model_surfaces(c, force, y, out) ((void)(y))
#define model_pace(c, force, y, out) ((void)(y))

/* Nor events, which are the first switches. For each, these give the state after it; the change of
 * that, where dy holds those of the state and the time; and the numbers from CONTACT_GAP on. STOPS
 * has a bit for each that ends the run. */
#define model_resets(c, force, y, out) ((void)(y))
#define model_reset_changes(c, force, y, dy, out) ((void)(y), (void)(dy))
#define model_contacts(c, force, y, out) ((void)(y))

/* A flow's section is where this rises through 0. */
FN real model_section(const real *c, const real *force, const real *y) {
    (void)c, (void)force;
    return -y[1];
}

#endif
