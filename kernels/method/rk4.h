/* The classical Runge-Kutta method. */
#ifndef DUFFING_KERNELS_METHOD_RK4_H
#define DUFFING_KERNELS_METHOD_RK4_H

#include "kernels/method/nodes.h"
#include "kernels/method/step.h"

enum { ORDER = 4, STAGES = 4, NODES = RK4_NODES, PITCH = RK4_PITCH, LONGEST_WINDOW = RK4_WINDOW };
enum { START, MIDDLE, END };

typedef struct {
    real h, h_2, h_6, hh_2, hh_4, hh_6, hh_12; /* h, h/2, h/6, h^2/2, ... */
    real per_h_2;
} step_size;

FN step_size make_step(const real *c, real h) {
    real hh = h * h, halved = splat(0.5), sixth = splat(1.0 / 6);
    step_size s = {h,          h * halved,          h * sixth,   hh * halved, hh * splat(0.25),
                   hh * sixth, hh * sixth * halved, splat(2) / h};
    (void)c;
    return s;
}

/* Within a window, a velocity v is held as the distance d = v h/2. */
enum { SCALES_VELOCITIES = SECOND_ORDER };

FN real held_velocity(const step_size *s, real v) {
    return v * s->h_2;
}

FN real rough_velocity(const step_size *s, real d) {
    return d * s->per_h_2;
}

/* With one round of correction, or the rounding of 2/h would act as a damping. */
FN real true_velocity(const step_size *s, real d) {
    real v = rough_velocity(s, d);
    return FMA(FMA(-v, s->h_2, d), s->per_h_2, v);
}

/* The last stage guesses the step's end. This is how far off a variable that is then held as `end`
 * was, unless it is a position. */
enum { GUESSES_END = 1 };

FN real defect_of(const step_size *s, real guess, real end) {
    return SCALES_VELOCITIES ? FMA(end, s->per_h_2, -guess) : end - guess;
}

FN double node_time(int node) {
    return node * 0.5;
}

/* y' = k(t, y):
 *
 *     k1 = k(t, y)                      k2 = k(t + h/2, y + h/2 k1)
 *     k3 = k(t + h/2, y + h/2 k2)       k4 = k(t + h,   y + h k3)
 *     y += h/6 (k1 + 2 k2 + 2 k3 + k4) */
FN void rk4_first_order(motion kind, const real *c, const step_size *s, force_set *f,
                        real (*stages)[DIM], real *y) {
    real k1[RATES], k2[RATES], k3[RATES], sum[RATES], trial[DIM];
    take_rates(kind, c, f[START], stages[0], y, k1);
    EACH (i, RATES)
        trial[i] = FMA(s->h_2, k1[i], y[i]);
    take_rates(kind, c, f[MIDDLE], stages[1], trial, k2);
    EACH (i, RATES)
        trial[i] = FMA(s->h_2, k2[i], y[i]);
    take_rates(kind, c, f[MIDDLE], stages[2], trial, k3);
    EACH (i, RATES) {
        trial[i] = FMA(s->h, k3[i], y[i]);
        sum[i] = FMA(splat(2), k3[i], FMA(splat(2), k2[i], k1[i]));
    }
    add_rates(kind, c, f[END], stages[3], trial, sum);
    EACH (i, RATES)
        y[i] = FMA(s->h_6, sum[i], y[i]);
}

/* x'' = a(t, x, v): the same, with the velocity stages substituted into the positions.
 *
 *     a1 = a(t,       x,                    v)
 *     a2 = a(t + h/2, x + d,                v + h/2 a1)
 *     a3 = a(t + h/2, x + d   + h^2/4 a1,   v + h/2 a2)
 *     a4 = a(t + h,   x + 2 d + h^2/2 a2,   v + h a3)
 *     x += 2 d + h^2/6 (a1 + a2 + a3)       d += h^2/12 (a1 + 2 a2 + 2 a3 + a4)
 *
 * A GPU takes three cycles, not two, over an FMA that reads three different registers. Working with
 * d, and this grouping of the sums, leave 16 of those among the 36 instructions of a twin step. */
FN void rk4_second_order(motion kind, const real *c, const step_size *s, force_set *f,
                         real (*stages)[DIM], real *y) {
    real a1[RATES], a2[RATES], a3[RATES], sum[RATES], coast[RATES];
    real y1[DIM], y2[DIM], y3[DIM], y4[DIM];
    EACH (i, RATES) {
        const int x = 2 * i, v = x + 1;
        y1[x] = y[x];
        y1[v] = y[v] * s->per_h_2;
    }
    take_rates(kind, c, f[START], stages[0], y1, a1);
    EACH (i, RATES) {
        const int x = 2 * i, v = x + 1;
        y2[x] = y[v] + y[x];
        y2[v] = FMA(s->h_2, a1[i], y1[v]);
        coast[i] = y[v] + y2[x];
    }
    take_rates(kind, c, f[MIDDLE], stages[1], y2, a2);
    EACH (i, RATES) {
        const int x = 2 * i, v = x + 1;
        y3[x] = FMA(s->hh_4, a1[i], y2[x]);
        y3[v] = FMA(s->h_2, a2[i], y1[v]);
    }
    take_rates(kind, c, f[MIDDLE], stages[2], y3, a3);
    EACH (i, RATES) {
        const int x = 2 * i, v = x + 1;
        real middle = a2[i] + a3[i];
        y4[x] = FMA(s->hh_2, a2[i], coast[i]);
        y4[v] = FMA(s->h, a3[i], y1[v]);
        y[x] = FMA(s->hh_6, a1[i] + middle, coast[i]);
        sum[i] = FMA(splat(2), middle, a1[i]);
    }
    add_rates(kind, c, f[END], stages[3], y4, sum);
    EACH (i, RATES)
        y[2 * i + 1] = FMA(s->hh_12, sum[i], y[2 * i + 1]);
}

enum { PARTS = 1 };

FN void method_part(int part, motion kind, const real *c, const step_size *s, force_set *f,
                    real (*stages)[DIM], real *y) {
    (void)part;
    if (SECOND_ORDER)
        rk4_second_order(kind, c, s, f, stages, y);
    else
        rk4_first_order(kind, c, s, f, stages, y);
}

#endif
