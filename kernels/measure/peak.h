/* The largest |x| of an orbit, which mostly falls between two steps. v is the slope of x, in the
 * method's units. */
#ifndef DUFFING_KERNELS_MEASURE_PEAK_H
#define DUFFING_KERNELS_MEASURE_PEAK_H

#include "kernels/math/cubic.h"
#include "kernels/method/forces.h"

/* The step that ended farthest from x = 0: its x, and its v at either end. */
enum { PEAK_X, PEAK_V, PEAK_V_BEFORE, PEAK_ROWS };

FN void reset_peak(real x, real *peak) {
    peak[PEAK_X] = x, peak[PEAK_V] = peak[PEAK_V_BEFORE] = splat(0);
}

/* RK4's steps are short, so it is enough to refine the farthest one at the end. The long steps of
 * a higher order need each turn refined as it comes, here on the cubic through both ends. */
FN void note_peak(real h, real x_before, real v_before, real x, real v, real *peak) {
    mask turned = v_before * v < splat(0);
    if (any_lane(turned) && ORDER > 4)
        x = choose(turned, cubic_at_turn(h, x_before, v_before, x, v), x);
    mask higher = (bits_of(x) & ~SIGN_BIT) > (bits_of(peak[PEAK_X]) & ~SIGN_BIT);
    peak[PEAK_X] = choose(higher, x, peak[PEAK_X]);
    if (ORDER == 4) {
        peak[PEAK_V] = choose(higher, v, peak[PEAK_V]);
        peak[PEAK_V_BEFORE] = choose(higher, v_before, peak[PEAK_V_BEFORE]);
    }
}

/* The top of the parabola through the farthest step, if the orbit turned within a step of it. */
FN real peak_height(real h, const real *peak) {
    real v = peak[PEAK_V], dv = magnitude(v - peak[PEAK_V_BEFORE]);
    real rise = v * v * (SCALES_VELOCITIES ? splat(2) : h) / (dv + dv);
    return magnitude(peak[PEAK_X]) + choose(magnitude(v) < dv, rise, splat(0));
}

#endif
