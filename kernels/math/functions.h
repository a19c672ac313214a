/* The functions that a typed equation may call, for any argument. Like those of elementary.h they
 * give the same bits on every target. */
#ifndef DUFFING_KERNELS_MATH_FUNCTIONS_H
#define DUFFING_KERNELS_MATH_FUNCTIONS_H

#include "kernels/math/elementary.h"

FN real with_sign_of(real a, real size) {
    return real_of(bits_of(size) | (bits_of(a) & SIGN_BIT));
}

/* NaN for an angle so large that a scalar cannot tell its quadrant. */
FN void typed_sincos(real a, real *sine, real *cosine) {
    real shifted = FMA(a, splat(4 / TWO_PI), splat(ROUNDER));
    real r = less_turns(a, (shifted - splat(ROUNDER)) * splat(0.25));
    r = choose(magnitude(a) < splat(ALL_WHOLE / 8), r, not_a_number());
    sincos_in_quadrant(r, bits_of(shifted), sine, cosine);
}

FN real typed_sin(real a) {
    real sine, cosine;
    typed_sincos(a, &sine, &cosine);
    return sine;
}

FN real typed_cos(real a) {
    real sine, cosine;
    typed_sincos(a, &sine, &cosine);
    return cosine;
}

FN real typed_tan(real a) {
    return typed_sin(a) / typed_cos(a);
}

FN real typed_exp(real a) {
    real limit = splat(BY_PRECISION(708, 87));
    return choose(a > limit, infinite(), choose(a < -limit, splat(0), portable_exp(a)));
}

/* A subnormal argument counts as 0. */
FN real typed_log(real a) {
    real finite = choose(exponent_of(a) == 0, -infinite(), portable_log(a));
    return choose(a < splat(0), not_a_number(), choose(a == infinite(), a, finite));
}

FN real typed_sqrt(real a) {
    return SQRT(a);
}

/* exp(a) - 1, without the cancellation near 0. */
FN real exp_less_one(real a) {
    real series = a * taylor(a, 1, 1, BY_PRECISION(15, 8));
    return choose(magnitude(a) < splat(0.5), series, typed_exp(a) - splat(1));
}

FN real typed_sinh(real a) {
    real e = exp_less_one(magnitude(a));
    return with_sign_of(a, (e + choose(is_finite(e), e / (e + splat(1)), e)) * splat(0.5));
}

FN real typed_cosh(real a) {
    real e = typed_exp(magnitude(a));
    return (e + splat(1) / e) * splat(0.5);
}

FN real typed_tanh(real a) {
    real e = exp_less_one(magnitude(a) * splat(-2));
    return with_sign_of(a, magnitude(e) / (e + splat(2)));
}

/* Brings the argument below tan(pi / 8), where the series converges fast enough. */
FN real typed_atan(real a) {
    enum { TERMS = BY_PRECISION(21, 9) };
    real x = magnitude(a), one = splat(1);
    mask steep = x > splat(2.414213562373095), middle = x > splat(0.414213562373095);
    real r = choose(steep, -one, choose(middle, x - one, x)) /
             choose(steep, x, choose(middle, x + one, one));
    real base = choose(steep, splat(TWO_PI / 4), choose(middle, splat(TWO_PI / 8), splat(0)));
    real series = splat(1.0 / (2 * TERMS - 1));
    EACH (k, TERMS - 1)
        series = FMA(series, -(r * r), splat(1.0 / (2 * (TERMS - k) - 3)));
    return with_sign_of(a, FMA(r, series, base));
}

FN real typed_asin(real a) {
    return typed_atan(a / SQRT((splat(1) - a) * (splat(1) + a)));
}

FN real typed_acos(real a) {
    return typed_atan(SQRT((splat(1) - a) / (splat(1) + a))) * splat(2);
}

/* Of the point (x, y), from -pi / 2 to 3 pi / 2, and 0 at the origin. */
FN real typed_angle(real y, real x) {
    real within = choose(y == splat(0), y, typed_atan(y / magnitude(x)));
    return choose(x < splat(0), splat(TWO_PI / 2) - within, within);
}

FN real typed_abs(real a) {
    return magnitude(a);
}

FN real typed_sign(real a) {
    return choose(a > splat(0), splat(1), choose(a < splat(0), splat(-1), a));
}

/* Exact at the powers of ten. */
FN real typed_log10(real a) {
    real r = typed_log(a) * splat(0.4342944819032518), whole = nearest_whole(r);
    return choose(magnitude(r - whole) < magnitude(whole) * splat(2 / ALL_WHOLE), whole, r);
}

/* erf x = tanh(x P(u)) with u = x^2 / (x^2 + 9). P is fitted up to x = 6, where both are 1. */
FN real typed_erf(real a) {
    enum { TERMS = 20 };
    TABLE_OF double p[TERMS] = {
        1.1283791670955123,   0.924953429717981,   0.9080086636950708,  0.46086420849683174,
        0.006823727573825824, 0.17524385503766055, 0.9089526984128566,  1.1264714684399404,
        -0.29800162695379984, 0.21557676019876046, -11.948482693121427, 60.538518868550824,
        -215.88290488610156,  634.914394716973,    -1393.7171030769669, 2209.597091446247,
        -2486.176080392255,   1910.4376271574959,  -907.6003931659611,  203.51862160077442};
    real x = smaller(magnitude(a), splat(6)), u = x * x / FMA(x, x, splat(9)), sum = splat(0);
    EACH (k, TERMS)
        sum = FMA(sum, u, splat(p[TERMS - 1 - k]));
    return with_sign_of(a, typed_tanh(x * sum));
}

/* Never 0, so that its sign is 1 or -1. */
FN real typed_nudge(real a) {
    return choose(a == splat(0), splat(0x1p-126), a);
}

FN real typed_round(real a) {
    return nearest_whole(a);
}

/* A branch of an if, which need not be defined where its condition fails. */
FN real typed_shield(real margin, real a) {
    return choose(either(margin < splat(0), is_finite(a)), a, splat(0));
}

/* The angle in [-pi, pi]. */
FN real typed_wrap(real a) {
    return less_turns(a, turns_in(a));
}

/* A negative base needs a whole exponent. */
FN real typed_pow(real a, real b) {
    real size = choose(b == splat(0), splat(1), typed_exp(b * typed_log(magnitude(a))));
    real halved = b * splat(0.5);
    real negative = choose(nearest_whole(halved) == halved, size,
                           choose(nearest_whole(b) == b, -size, not_a_number()));
    return choose(a < splat(0), negative, size);
}

/* The same as calls, for a model with many. */
#define CALLED(name)                                                                               \
    CALLED_FN real called_##name(real a) {                                                         \
        return typed_##name(a);                                                                    \
    }
CALLED(sin)
CALLED(cos)
CALLED(tan)
CALLED(asin)
CALLED(acos)
CALLED(atan)
CALLED(sinh)
CALLED(cosh)
CALLED(tanh)
CALLED(exp)
CALLED(log)
CALLED(log10)
CALLED(erf)

CALLED_FN real called_pow(real a, real b) {
    return typed_pow(a, b);
}

#endif
