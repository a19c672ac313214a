/* log, exp, sin and cos from exactly rounded operations, within about two units in the last place.
 * The platforms' own versions differ in the last bit, which chaos would amplify. */
#ifndef DUFFING_KERNELS_ELEMENTARY_H
#define DUFFING_KERNELS_ELEMENTARY_H

#include "lanes.h"

#define TWO_PI 6.283185307179586476925
#define LN2 0.693147180559945309417
#define LN2_REST 2.319046813846299558e-17 /* ln 2 less its nearest double */
#define ROUNDER 0x1.8p52                  /* adding it leaves the nearest integer in the low bits */

/* The biased exponent: 1023 for a in [1, 2). */
FN word exponent_of(real a) {
    return bits_of(a) >> 52 & 0x7ff;
}

FN real from_exponent(word biased) {
    return real_of(biased << 52);
}

/* For normal a > 0; NaN for infinity and NaN. ln m = 2 artanh((m - 1) / (m + 1)). */
FN real portable_log(real a) {
    real power = real_from_word(exponent_of(a)) - 1023.0;
    real m = real_of((bits_of(a) & 0x000fffffffffffffULL) | 0x3ff0000000000000ULL);
    mask high = m > 1.4142135623730951;
    m = choose(high, m * 0.5, m);
    power = choose(high, power + 1.0, power);
    real s = (m - 1.0) / (m + 1.0), ss = s * s, series = splat(2.0 / 21);
    EACH (i, 9)
        series = FMA(series, ss, splat(2.0 / (19 - 2 * i)));
    real rest = FMA(s * ss, series, FMA(power, splat(LN2_REST), a * 0.0));
    return FMA(power, splat(LN2), FMA(splat(2), s, rest));
}

/* For |a| < 708. */
FN real portable_exp(real a) {
    real shifted = FMA(a, splat(1 / LN2), splat(ROUNDER)), power = shifted - ROUNDER;
    real r = FMA(power, splat(-LN2_REST), FMA(power, splat(-LN2), a)), series = splat(1);
    EACH (i, 14)
        series = FMA(series, r * (1.0 / (14 - i)), splat(1));
    return series * from_exponent(bits_of(shifted) + 1023);
}

/* Of the angle 2 pi `turns`, for |turns| < 2^49. Whole quarter turns come out exact. */
FN void portable_sincos(real turns, real *sine, real *cosine) {
    real shifted = FMA(turns, splat(4), splat(ROUNDER));
    real r = FMA(shifted - ROUNDER, splat(-0.25), turns) * TWO_PI, rr = r * r;
    real s = splat(1 / 355687428096000.0), c = splat(1 / 20922789888000.0);
    double factorial = 20922789888000.0;
    EACH (i, 7) {
        const int n = 16 - 2 * i; /* factorial is n!, exactly */
        s = FMA(s, -rr, splat(1 / (factorial / n)));
        factorial /= n * (n - 1);
        c = FMA(c, -rr, splat(1 / factorial));
    }
    s = FMA(s * -rr, r, r);
    c = FMA(c, -rr, splat(1));
    word quadrant = bits_of(shifted);
    mask odd = (quadrant & 1) != 0;
    *sine = real_of(bits_of(choose(odd, c, s)) ^ (quadrant & 2) << 62);
    *cosine = real_of(bits_of(choose(odd, s, c)) ^ ((quadrant + 1) & 2) << 62);
}

#endif
