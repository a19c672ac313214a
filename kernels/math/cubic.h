/* The cubic through both ends of a step, with their slopes. */
#ifndef DUFFING_KERNELS_MATH_CUBIC_H
#define DUFFING_KERNELS_MATH_CUBIC_H

#include "kernels/target/target.h"

/* Its value about where the slope v changes sign, in a step of length h. */
FN real cubic_at_turn(real h, real x_before, real v_before, real x, real v) {
    real s = v_before / (v_before - v), rise = x - x_before;
    real start = FMA(h, v_before, -rise), end = FMA(h, v, -rise);
    real bulge = (splat(1) - s) * FMA(-s, start + end, start);
    return FMA(s, rise + bulge, x_before);
}

#endif
