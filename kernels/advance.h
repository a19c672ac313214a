/* The inner loop: steps of the orbit, its twin and its linearised flow. All the time goes here. */
#ifndef DUFFING_KERNELS_ADVANCE_H
#define DUFFING_KERNELS_ADVANCE_H

#include "crossing.h"
#include "forces.h"
#include "job.h"
#include "peak.h"
#include "random.h"

/* Features that the kernels add to a job's.
 * WATCHING, over the closing periods, looks out for peaks and crossings.
 * ALONE is for a GPU that is not full, and the other two spread a point over several of its
 * threads. A FOLLOWER repeats the orbit to carry one column of its Jacobian, and writes nothing
 * else. PAIRED gives the twin the lane half a warp away. */
enum { WATCHING = 8, ALONE = 16, FOLLOWER = 32, PAIRED = 64 };

/* A typed model says so if one step is enough to keep a core busy. It then compiles faster. */
#if defined(LONG_STEPS)
enum { STEPS_ARE_LONG = 1 };
#else
enum { STEPS_ARE_LONG = 0 };
#endif

#if defined(__CUDACC__)
enum { MAX_IN_FLIGHT = 1 };
#define EACH_IN_FLIGHT EACH
#else
/* A CPU core needs several independent vectors in flight to hide the latency of an FMA. */
enum { MAX_IN_FLIGHT = 4 };
#define EACH_IN_FLIGHT(u, count) PRAGMA(GCC unroll 4) EACH (u, count)
#endif

/* All that one vector of points keeps in registers. */
typedef struct {
    real c[AT_LEAST_ONE(COEFFICIENTS)];
    step_size s;
    real y[DIM], twin[DIM];
    real tangent[DIM][DIM]; /* the columns of the window's Jacobian */
    real peak[PEAK_ROWS];
    real crossings, late_crossings;
    real kick;
    word member;
    scalar *block;
} orbit;

/* Steps [from, to) of one period. */
typedef struct {
    const job *j;
    wave_table table;
    int from, to, period;
    unsigned long long first_block; /* of random words, for step 0 */
} stretch;

FN int columns_carried(int features) {
    if (!(features & WITH_JACOBIAN))
        return 0;
    return features & FOLLOWER ? 1 : DIM;
}

/* Beside the cost of noise, watching is not worth a second copy of the loop. */
FN int always_watching(int features) {
    return features & WITH_NOISE && !FLOW && !(features & FOLLOWER);
}

FN void kick(int features, orbit *o, real normal) {
    o->y[NOISY_VARIABLE] = FMA(o->kick, normal, o->y[NOISY_VARIABLE]);
    if (features & WITH_TWIN)
        o->twin[NOISY_VARIABLE] = FMA(o->kick, normal, o->twin[NOISY_VARIABLE]);
}

FN void watch(const stretch *s, int step, step_forces *f, const real *before, orbit *o) {
    note_peak(o->s.h, before[0], first_slope(o->c, f->at[0], before), o->y[0],
              first_slope(o->c, f->at[NODES], o->y), o->peak);
    if (!FLOW)
        return;
    real from[DIM], to[DIM];
    leave_method(&o->s, before, from);
    leave_method(&o->s, o->y, to);
    mask crossed =
        crosses(model_section(o->c, f->at[0], from), model_section(o->c, f->at[NODES], to));
    if (any_lane(crossed)) {
        note_crossing(s->j, o->block, crossed, from, step, s->period, &o->crossings);
        o->late_crossings += choose(crossed, splat(1), splat(0));
    }
}

/* What one vector of points needs during a step. */
typedef struct {
    real stages[STAGES][DIM], before[DIM], normals[2];
} step_notes;

/* Noise enters as two independent kicks to v, one on either side of the step. This Strang
 * splitting has weak order 2 and strong order 1. */
FN void begin_step(int features, const stretch *s, int step, orbit *o, step_notes *n) {
    EACH (i, DIM)
        n->before[i] = o->y[i];
    if (features & WITH_NOISE) {
        word words[4];
        philox(s->j->seed, o->member, s->first_block + (unsigned)step, words);
        normal_pair(words, n->normals);
        kick(features, o, n->normals[0]);
    }
}

FN void take_part(int features, int part, step_forces *f, orbit *o, step_notes *n) {
    if (features & WITH_TWIN)
        method_part(part, ORBIT, o->c, &o->s, f->at, n->stages, o->twin);
    method_part(part, ORBIT, o->c, &o->s, f->at, n->stages, o->y);
    EACH (column, columns_carried(features))
        method_part(part, TANGENT, o->c, &o->s, f->at, n->stages, o->tangent[column]);
}

FN void step_all(int features, int in_flight, const stretch *s, int step, step_forces *f,
                 orbit *o) {
    step_notes notes[MAX_IN_FLIGHT];
    EACH_STAGE (part, PARTS)
        EACH_IN_FLIGHT (u, in_flight) {
            if (part == 0) {
                next_forces(o[u].c, s->table, step, &f[u]);
                begin_step(features, s, step, &o[u], &notes[u]);
            }
            take_part(features, part, &f[u], &o[u], &notes[u]);
            if (part == PARTS - 1 && features & WITH_NOISE)
                kick(features, &o[u], notes[u].normals[1]);
            if (part == PARTS - 1 && features & WATCHING)
                watch(s, step, &f[u], notes[u].before, &o[u]);
        }
}

FN void take_steps(int features, int in_flight, const stretch *s, orbit *o) {
    step_forces f[MAX_IN_FLIGHT];
    int step = s->from;
    EACH_IN_FLIGHT (u, in_flight)
        first_forces(o[u].c, s->table, step, &f[u]);
#if defined(__CUDACC__)
#define RUNS_OF(length)                                                                            \
    UNROLL(1)                                                                                      \
    for (; step + (length) <= s->to; step += (length))                                             \
        EACH (k, length)                                                                           \
    step_all(features, in_flight, s, step + k, f, o)
    /* A short loop stays in the instruction cache, which the warps of a full chip share. A warp on
     * its own gains more from fewer branches. */
    const int unrolls =
        !STEPS_ARE_LONG && ORDER == 4 && !(features & WITH_NOISE) && !(features & WATCHING && FLOW);
    if (unrolls && !DAMPED && features & ALONE)
        RUNS_OF(16);
    else if (unrolls && !DAMPED && BY_PRECISION(1, 0) && (features & ~WATCHING) == WITH_TWIN)
        RUNS_OF(2);
    else if (unrolls)
        RUNS_OF(4);
    UNROLL(1)
#endif
    for (; step < s->to; step++)
        step_all(features, in_flight, s, step, f, o);
}

/* Each launcher has its own way to take_steps. */
FN void advance(int features, int in_flight, const stretch *s, orbit *o);

#endif
