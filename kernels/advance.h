/* The inner loop: steps of the orbit, its twin and its linearised flow. All the time goes here. */
#ifndef DUFFING_KERNELS_ADVANCE_H
#define DUFFING_KERNELS_ADVANCE_H

#include "job.h"
#include "random.h"
#include "rk4.h"

/* A CPU core needs several independent vectors in flight to hide the latency of an FMA. */
#if defined(__CUDACC__)
enum { MAX_IN_FLIGHT = 1 };
#else
enum { MAX_IN_FLIGHT = 4 };
#endif

/* The step that ended farthest from x = 0: its x, its v, and the change of v over it. */
enum { PEAK_X, PEAK_V, PEAK_DV, PEAK_ROWS };

/* All that one vector of points keeps in registers. */
typedef struct {
    real c[COEFFICIENTS];
    step_size s;
    real y[DIM], twin[DIM];
    real tangent[DIM][DIM]; /* the columns of the window's Jacobian */
    real peak[PEAK_ROWS];
    real kick;
    word member;
} orbit;

FN void kick(int features, orbit *o, real normal) {
    o->y[DOF] = FMA(o->kick, normal, o->y[DOF]);
    if (features & WITH_TWIN)
        o->twin[DOF] = FMA(o->kick, normal, o->twin[DOF]);
}

FN void note_peak(orbit *o, real v_before) {
    mask higher = magnitude(o->y[0]) > magnitude(o->peak[PEAK_X]);
    o->peak[PEAK_X] = choose(higher, o->y[0], o->peak[PEAK_X]);
    o->peak[PEAK_V] = choose(higher, o->y[DOF], o->peak[PEAK_V]);
    o->peak[PEAK_DV] = choose(higher, o->y[DOF] - v_before, o->peak[PEAK_DV]);
}

/* Noise enters as two independent kicks to v, one on either side of the RK4 step. This Strang
 * splitting has weak order 2 and strong order 1. */
FN void take_step(int features, orbit *o, const step_forces *f, unsigned long long seed,
                  unsigned long long block) {
    step_stages stages;
    real normals[2], v_before = o->y[DOF];
    if (features & WITH_NOISE) {
        word words[4];
        philox(seed, o->member, block, words);
        normal_pair(words, normals);
        kick(features, o, normals[0]);
    }
    if (features & WITH_TWIN)
        rk4(ORBIT, o->c, &o->s, f, &stages, o->twin);
    rk4(ORBIT, o->c, &o->s, f, &stages, o->y);
    if (features & WITH_JACOBIAN)
        EACH (column, DIM)
            rk4(TANGENT, o->c, &o->s, f, &stages, o->tangent[column]);
    if (features & WITH_NOISE)
        kick(features, o, normals[1]);
    if (features & WITH_PEAK)
        note_peak(o, v_before);
}

/* Steps [from, to) of one period, whose step 0 draws Philox block `first_block`. */
FN void advance(int features, int in_flight, orbit *o, wave_table table, int from, int to,
                unsigned long long seed, unsigned long long first_block) {
    step_forces f[MAX_IN_FLIGHT];
    EACH (u, in_flight)
        force_after(o[u].c, table, from - 1, f[u].end);
    UNROLL_STEPS
    for (int k = from; k < to; k++) {
#if !defined(__CUDACC__)
#pragma GCC unroll 4
#endif
        EACH (u, in_flight) {
            next_forces(o[u].c, table, k, &f[u]);
            take_step(features, &o[u], &f[u], seed, first_block + (unsigned)k);
        }
    }
}

#endif
