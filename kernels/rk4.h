/* Classical RK4 for x'' = a(t, x, v). A model header comes first. */
#ifndef DUFFING_KERNELS_RK4_H
#define DUFFING_KERNELS_RK4_H

#include "job.h"
#include "lanes.h"

enum { DOF = DIM / 2 };

typedef struct {
    real h, h_2, h_6, hh_2, hh_4, hh_6; /* h, h/2, h/6, h^2/2, h^2/4, h^2/6 */
} step_size;

typedef struct {
    real start[FORCES], mid[FORCES], end[FORCES];
} step_forces;

/* The states at which an orbit's step took its four accelerations. */
typedef struct {
    real y[4][DIM];
} step_stages;

/* The tabulated waves of one group. */
typedef struct {
    const wave_entry *first;
    int stride;
} wave_table;

FN step_size make_step(real h) {
    real hh = h * h;
    step_size s = {h, h * 0.5, h * (1.0 / 6), hh * 0.5, hh * 0.25, hh * (1.0 / 6)};
    return s;
}

FN void force_after(const real *c, wave_table table, int step, real *force) {
    double wave[WAVES];
    EACH (w, WAVES)
        wave[w] = table.first[w * table.stride + step].end;
    model_force(c, wave, force);
}

/* Moves f on to `step` from the step before it, whose end it must hold. */
FN void next_forces(const real *c, wave_table table, int step, step_forces *f) {
    double mid[WAVES], end[WAVES];
    EACH (w, WAVES) {
        const wave_entry entry = table.first[w * table.stride + step];
        mid[w] = entry.mid, end[w] = entry.end;
    }
    EACH (i, FORCES)
        f->start[i] = f->end[i];
    model_force(c, mid, f->mid);
    model_force(c, end, f->end);
}

typedef enum { ORBIT, TANGENT } motion;

FN void accelerate(motion kind, const real *c, const real *force, real *stage, const real *y,
                   real *a) {
    if (kind == TANGENT) {
        model_tangent(c, stage, y, a);
    } else {
        EACH (i, DIM)
            stage[i] = y[i];
        model_acceleration(c, force, y, a);
    }
}

/* One step of y = (x, v), with the velocity stages substituted into the positions:
 *
 *     a1 = a(t,       x,                        v)
 *     a2 = a(t + h/2, x + h/2 v,                v + h/2 a1)
 *     a3 = a(t + h/2, x + h/2 v + h^2/4 a1,     v + h/2 a2)
 *     a4 = a(t + h,   x + h v   + h^2/2 a2,     v + h a3)
 *     x += h v + h^2/6 (a1 + a2 + a3)           v += h/6 (a1 + 2 a2 + 2 a3 + a4)
 *
 * An ORBIT leaves its stages behind. A TANGENT vector is stepped through those, which makes the
 * result the exact derivative of the orbit's step. */
FN void rk4(motion kind, const real *c, const step_size *s, const step_forces *f,
            step_stages *stages, real *y) {
    real *x = y, *v = y + DOF;
    real a1[DOF], a2[DOF], a3[DOF], a4[DOF], y2[DIM], y3[DIM], y4[DIM], coast[DOF];
    accelerate(kind, c, f->start, stages->y[0], y, a1);
    EACH (i, DOF) {
        coast[i] = FMA(s->h, v[i], x[i]);
        y2[i] = FMA(s->h_2, v[i], x[i]);
        y2[DOF + i] = FMA(s->h_2, a1[i], v[i]);
    }
    accelerate(kind, c, f->mid, stages->y[1], y2, a2);
    EACH (i, DOF) {
        y3[i] = FMA(s->hh_4, a1[i], y2[i]);
        y3[DOF + i] = FMA(s->h_2, a2[i], v[i]);
    }
    accelerate(kind, c, f->mid, stages->y[2], y3, a3);
    EACH (i, DOF) {
        y4[i] = FMA(s->hh_2, a2[i], coast[i]);
        y4[DOF + i] = FMA(s->h, a3[i], v[i]);
    }
    accelerate(kind, c, f->end, stages->y[3], y4, a4);
    EACH (i, DOF) {
        real middle = a2[i] + a3[i], first_three = a1[i] + middle;
        x[i] = FMA(s->hh_6, first_three, coast[i]);
        v[i] = FMA(s->h_6, a4[i], FMA(s->h_6, first_three + middle, v[i]));
    }
}

/* The largest error that `step` would make from y, by step doubling: two steps of h err by 2 e and
 * one of 2 h by 32 e. */
FN real local_error(const real *c, const step_size *s, wave_table table, int step, const real *y) {
    real fine[DIM], coarse[DIM], error = splat(0);
    step_forces f, doubled;
    step_stages stages;
    EACH (i, DIM)
        fine[i] = coarse[i] = y[i];
    force_after(c, table, step - 1, f.end);
    next_forces(c, table, step, &f);
    rk4(ORBIT, c, s, &f, &stages, fine);
    EACH (i, FORCES)
        doubled.start[i] = f.start[i], doubled.mid[i] = f.end[i];
    next_forces(c, table, step + 1, &f);
    rk4(ORBIT, c, s, &f, &stages, fine);
    EACH (i, FORCES)
        doubled.end[i] = f.end[i];
    const step_size twice = make_step(s->h * 2.0);
    rk4(ORBIT, c, &twice, &doubled, &stages, coarse);
    EACH (i, DIM)
        error = larger(error, magnitude(coarse[i] - fine[i]));
    return error * (1.0 / 30);
}

#endif
