/* A splitting method of order six for x'' = a(t, x) - damping v: twelve kicks by a, with drifts
 * between them. A drift solves x' = v, v' = -damping v exactly. So each part, and with them the
 * whole step, changes phase-space area by just what the damping demands. */
#ifndef DUFFING_KERNELS_METHOD_SPLIT6_H
#define DUFFING_KERNELS_METHOD_SPLIT6_H

#include "kernels/math/elementary.h"
#include "kernels/method/nodes.h"
#include "kernels/method/step.h"

enum { ORDER = 6, NODES = SPLIT6_NODES, STAGES = NODES + 1, PITCH = SPLIT6_PITCH };
enum { LONGEST_WINDOW = SPLIT6_WINDOW };

typedef struct {
    real h;
    real kick[SPLIT6_DISTINCT];
    real travel[SPLIT6_DISTINCT][RATES]; /* over a drift, x gains travel v */
    real loss[SPLIT6_DISTINCT][RATES];   /* and v loses loss v */
} step_size;

FN int mirrored(int i, int count) {
    return i < SPLIT6_DISTINCT ? i : count - 1 - i;
}

FN step_size make_step(const real *c, real h) {
    TABLE_OF double kicks[] = {SPLIT6_KICKS}, drifts[] = {SPLIT6_DRIFTS};
    real damping[RATES];
    step_size s;
    model_damping(c, damping);
    s.h = h;
    EACH_STAGE (k, SPLIT6_DISTINCT) {
        real time = h * splat(drifts[k]);
        s.kick[k] = h * splat(kicks[k]);
        EACH (i, RATES) {
            /* (1 - exp(-damping time)) / damping */
            s.travel[k][i] =
                DAMPED ? time * taylor(-damping[i] * time, 1, 1, BY_PRECISION(16, 9)) : time;
            s.loss[k][i] = s.travel[k][i] * damping[i];
        }
    }
    return s;
}

enum { SCALES_VELOCITIES = 0 };

FN real held_velocity(const step_size *s, real v) {
    (void)s;
    return v;
}

#define rough_velocity true_velocity

FN real true_velocity(const step_size *s, real v) {
    return held_velocity(s, v);
}

enum { GUESSES_END = 0 };

FN real defect_of(const step_size *s, real guess, real end) {
    (void)s;
    return end - guess;
}

FN double node_time(int node) {
    TABLE_OF double drifts[] = {SPLIT6_DRIFTS};
    double time = 0;
    EACH (k, NODES)
        time += k < node ? drifts[mirrored(k, NODES)] : 0;
    return node == NODES ? 1 : time;
}

/* Each kick with its drift is a part of its own. A step is one long chain of dependent FMAs, and a
 * CPU overlaps those of several orbits only if their parts take turns. */
enum { PARTS = STAGES };

FN void method_part(int stage, motion kind, const real *c, const step_size *s, force_set *f,
                    real (*stages)[DIM], real *y) {
    const int drift = stage < NODES ? mirrored(stage, NODES) : 0;
    real a[RATES];
    take_rates(kind, c, f[stage], stages[stage], y, a);
    EACH (i, RATES) {
        const int x = 2 * i, v = x + 1;
        y[v] = FMA(s->kick[mirrored(stage, STAGES)], a[i], y[v]);
        if (stage < NODES)
            y[x] = FMA(s->travel[drift][i], y[v], y[x]);
        if (stage < NODES && DAMPED)
            y[v] = FMA(-s->loss[drift][i], y[v], y[v]);
    }
}

#endif
