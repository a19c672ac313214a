/* A function within a step, as a polynomial in the share s of the step. */
#ifndef DUFFING_KERNELS_MATH_ARC_H
#define DUFFING_KERNELS_MATH_ARC_H

#include "kernels/target/target.h"

/* At either end: the value, the slope times h, and the second derivative times h^2. */
typedef struct {
    real value[2], slope[2], bend[2];
} arc_ends;

typedef struct {
    real a[6]; /* of s^0 to s^5 */
} arc;

/* Where only the slopes are known. */
FN void bend_as_cubic(arc_ends *e) {
    real rise = (e->value[1] - e->value[0]) * splat(6);
    e->bend[0] = FMA(e->slope[0], splat(-4), FMA(e->slope[1], splat(-2), rise));
    e->bend[1] = FMA(e->slope[0], splat(2), FMA(e->slope[1], splat(4), -rise));
}

FN void straighten(mask where, arc_ends *e) {
    EACH (end, 2) {
        e->slope[end] = choose(where, e->value[1] - e->value[0], e->slope[end]);
        e->bend[end] = choose(where, splat(0), e->bend[end]);
    }
}

/* Hermite's quintic. */
FN arc arc_through(const arc_ends *e) {
    real halved = e->bend[0] * splat(0.5);
    real p = e->value[1] - e->value[0] - e->slope[0] - halved;
    real q = e->slope[1] - e->slope[0] - e->bend[0], r = (e->bend[1] - e->bend[0]) * splat(0.5);
    arc made = {{e->value[0], e->slope[0], halved, FMA(p, splat(10), FMA(q, splat(-4), r)),
                 FMA(p, splat(-15), FMA(q, splat(7), r * splat(-2))),
                 FMA(p, splat(6), FMA(q, splat(-3), r))}};
    return made;
}

FN real arc_at(const arc *f, real s) {
    real sum = f->a[5];
    EACH_UNROLLED (k, 5, 5)
        sum = FMA(sum, s, f->a[4 - k]);
    return sum;
}

/* Where its slope changes sign, by Newton's method. */
FN real arc_turn(const arc *f, const arc_ends *e) {
    real s = e->slope[0] / (e->slope[0] - e->slope[1]);
    ROLLED
    for (int round = 0; round < 3; round++) {
        real slope = f->a[5] * splat(5), bend = splat(0);
        EACH_UNROLLED (k, 4, 4)
            bend = FMA(bend, s, slope), slope = FMA(slope, s, f->a[4 - k] * splat(4 - k));
        s = smaller(splat(1), larger(splat(0), s - slope / bend));
    }
    return s;
}

/* Where it turns negative, between those two. */
FN real arc_descent(const arc *f, real early, real late) {
    ROLLED
    for (int round = 0; round < FRACTION_BITS - 6; round++) {
        real middle = (early + late) * splat(0.5);
        mask below = arc_at(f, middle) < splat(0);
        early = choose(below, early, middle), late = choose(below, middle, late);
    }
    return late;
}

#endif
