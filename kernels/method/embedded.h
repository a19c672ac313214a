/* What the methods with adaptive steps share. Each takes a step of any length from any time, a lane
 * apiece, and gives ESTIMATES vectors from which method_error judges it. They work in doubles. */
#ifndef DUFFING_KERNELS_METHOD_EMBEDDED_H
#define DUFFING_KERNELS_METHOD_EMBEDDED_H

#include "kernels/math/elementary.h"
#include "kernels/method/step.h"

enum { MOST_STAGES = 12 };

/* The adaptive kernels are compiled for one set at a time. */
#define ONLY_SET(features) (features)
enum { FEATURES = MODEL_FEATURE_SETS(ONLY_SET) };

/* An equation at one point's parameters. Its time counts from the start of a period, or of a flow's
 * transient or measured part. */
typedef struct {
    real c[AT_LEAST_ONE(FIRST_SIDE + SWITCHES)]; /* the coefficients, and each switch's side */
    real phase_rate;                             /* of the waves, for each unit of time */
} equation;

/* Where a step starts. `size` is that of each variable, and is never 0. */
typedef struct {
    real t, h;
    real y[DIM], slope[DIM], size[DIM];
} departure;

FN void force_at(const equation *e, real t, real *force) {
    real wave[AT_LEAST_ONE(WAVES)];
    model_waves(t * e->phase_rate, wave);
    model_force(e->c, wave, force);
}

/* The derivative of all of y, be it of the first order or the second. See take_rates. */
FN void take_slope(motion kind, const equation *e, const real *force, real *stage, const real *y,
                   real *slope) {
    real rates[RATES];
    take_rates(kind, e->c, force, stage, y, rates);
    EACH (i, DIM)
        slope[i] = !SECOND_ORDER ? rates[i % RATES] : i % 2 ? rates[i / 2] : y[(i + 1) % DIM];
}

FN void slope_at(const equation *e, real t, const real *y, real *slope) {
    real stage[DIM];
    force_set force;
    force_at(e, t, force);
    take_slope(ORBIT, e, force, stage, y, slope);
}

/* The Jacobian at y, times dy. */
FN void tangent_at(const equation *e, const real *force, const real *y, const real *dy,
                   real *slope) {
    real stage[DIM];
    EACH (i, DIM)
        stage[i] = y[i];
    take_slope(TANGENT, e, force, stage, dy, slope);
}

/* The sides as the digits of one number, to the base 3. */
FN real pack_sides(const equation *e) {
    real packed = splat(0);
    EACH (k, SWITCHES)
        packed = FMA(packed, splat(3), e->c[FIRST_SIDE + SWITCHES - 1 - k]);
    return packed;
}

FN void unpack_sides(real packed, equation *e) {
    EACH (k, SWITCHES) {
        real rest = nearest_whole(packed / splat(3));
        e->c[FIRST_SIDE + k] = FMA(rest, splat(-3), packed);
        packed = rest;
    }
}

FN void set_axis(int k, real length, real *vector) {
    EACH (i, DIM)
        vector[i] = i == k ? length : splat(0);
}

/* The sum of weights[s] k[s][i] over the first `count` stages. Zeros cost nothing. */
FN real weigh(const double *weights, int count, real (*k)[DIM], int i) {
    real sum = splat(-0.0);
    EACH_STAGE (s, MOST_STAGES)
        if (s < count && weights[s] != 0)
            sum = FMA(splat(weights[s]), k[s][i], sum);
    return sum;
}

FN real weighted_square(const real *error, const real *weight) {
    real sum = splat(0);
    EACH (i, DIM)
        sum = FMA(error[i] * weight[i], error[i] * weight[i], sum);
    return sum;
}

#endif
