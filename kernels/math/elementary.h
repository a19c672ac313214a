/* log, exp, sin and cos from exactly rounded operations, within about two units in the last place.
 * The platforms' own versions differ in the last bit, which chaos would amplify. */
#ifndef DUFFING_KERNELS_MATH_ELEMENTARY_H
#define DUFFING_KERNELS_MATH_ELEMENTARY_H

#include "kernels/target/target.h"

#define TWO_PI 6.283185307179586476925
#define LN2 0.693147180559945309417
/* What each of them loses when it is rounded to a scalar. */
#define TWO_PI_REST BY_PRECISION(2.449293598294706414e-16, -1.748455600074497e-7)
#define LN2_REST BY_PRECISION(2.319046813846299558e-17, -1.904654299957768e-9)
#define ROUNDER (1.5 * ALL_WHOLE) /* adding it leaves the nearest integer in the low bits */

/* The biased exponent: BIAS for a in [1, 2). */
FN word exponent_of(real a) {
    return bits_of(a) >> FRACTION_BITS & (2 * BIAS + 1);
}

FN real from_exponent(word biased) {
    return real_of(biased << FRACTION_BITS);
}

FN real nearest_whole(real a) {
    return a + splat(ROUNDER) - splat(ROUNDER);
}

/* For normal a > 0; NaN for infinity and NaN. ln m = 2 artanh((m - 1) / (m + 1)). */
FN real portable_log(real a) {
    enum { TERMS = BY_PRECISION(10, 4) };
    real power = real_from_word(exponent_of(a)) - splat(BIAS);
    real m = real_of((bits_of(a) & FRACTION_MASK) | bits_of(splat(1)));
    mask high = m > splat(1.4142135623730951);
    m = choose(high, m * splat(0.5), m);
    power = choose(high, power + splat(1), power);
    real s = (m - splat(1)) / (m + splat(1)), ss = s * s, series = splat(2.0 / (2 * TERMS + 1));
    EACH (i, TERMS - 1)
        series = FMA(series, ss, splat(2.0 / (2 * (TERMS - i) - 1)));
    real rest = FMA(s * ss, series, FMA(power, splat(LN2_REST), a * splat(0)));
    return FMA(power, splat(LN2), FMA(splat(2), s, rest));
}

/* The sum of r^k / (first + stride k)! over k < terms. */
FN real taylor(real r, int first, int stride, int terms) {
    TABLE_OF double inverse[] = {1,
                                 1,
                                 1 / 2.0,
                                 1 / 6.0,
                                 1 / 24.0,
                                 1 / 120.0,
                                 1 / 720.0,
                                 1 / 5040.0,
                                 1 / 40320.0,
                                 1 / 362880.0,
                                 1 / 3628800.0,
                                 1 / 39916800.0,
                                 1 / 479001600.0,
                                 1 / 6227020800.0,
                                 1 / 87178291200.0,
                                 1 / 1307674368000.0,
                                 1 / 20922789888000.0,
                                 1 / 355687428096000.0};
    real sum = splat(inverse[first + stride * (terms - 1)]);
    EACH_UNROLLED (k, 16, 20) /* a fixed count, so that the loop unrolls before it is inlined */
        if (15 - k < terms - 1)
            sum = FMA(sum, r, splat(inverse[first + stride * (15 - k)]));
    return sum;
}

/* Where the result is a normal number. */
FN real portable_exp(real a) {
    real shifted = FMA(a, splat(1 / LN2), splat(ROUNDER)), power = shifted - splat(ROUNDER);
    real r = FMA(power, splat(-LN2_REST), FMA(power, splat(-LN2), a));
    return taylor(r, 0, 1, BY_PRECISION(14, 8)) * from_exponent(bits_of(shifted) + BIAS);
}

/* Of the angle r + quadrant pi / 2, for |r| <= pi / 4. */
FN void sincos_in_quadrant(real r, word quadrant, real *sine, real *cosine) {
    real square = -(r * r);
    real s = FMA(taylor(square, 3, 2, BY_PRECISION(8, 4)) * square, r, r);
    real c = taylor(square, 0, 2, BY_PRECISION(9, 5));
    mask odd = (quadrant & 1) != 0;
    *sine = real_of(bits_of(choose(odd, c, s)) ^ (quadrant & 2) << (SIGN_SHIFT - 1));
    *cosine = real_of(bits_of(choose(odd, s, c)) ^ ((quadrant + 1) & 2) << (SIGN_SHIFT - 1));
}

/* Of the angle 2 pi `turns`, for |turns| < ALL_WHOLE / 8. Whole quarter turns come out exact. */
FN void portable_sincos(real turns, real *sine, real *cosine) {
    real shifted = FMA(turns, splat(4), splat(ROUNDER));
    real r = FMA(shifted - splat(ROUNDER), splat(-0.25), turns) * splat(TWO_PI);
    sincos_in_quadrant(r, bits_of(shifted), sine, cosine);
}

/* The whole turns in an angle, and the angle without them. */
FN real turns_in(real angle) {
    return nearest_whole(angle * splat(1 / TWO_PI));
}

FN real less_turns(real angle, real turns) {
    return FMA(turns, splat(-TWO_PI_REST), FMA(turns, splat(-TWO_PI), angle));
}

#endif
