/* The inner loop: steps of the orbit, its twin and its linearised flow. All the time goes here. */
#ifndef DUFFING_KERNELS_DRIVER_ADVANCE_H
#define DUFFING_KERNELS_DRIVER_ADVANCE_H

#include "kernels/job.h"
#include "kernels/math/random.h"
#include "kernels/measure/crossing.h"
#include "kernels/measure/peak.h"
#include "kernels/measure/roughness.h"
#include "kernels/measure/tally_fixed.h"
#include "kernels/method/white.h"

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

#define EACH_INTERLEAVED(u, count) EACH_UNROLLED (u, count, 4)

/* All that one vector of points keeps in registers. */
typedef struct {
    real c[AT_LEAST_ONE(COEFFICIENTS)];
    step_size s;
    real y[DIM], twin[DIM];
    real tangent[TANGENTS][DIM]; /* the columns of the window's Jacobian, or of a thin basis */
    real peak[PEAK_ROWS];
    real crossings, late_crossings;
    roughness rough;
    tally tally;
    real kick, root_half_step;
    word member;
    stored *block;
} orbit;

/* Steps [from, to) of one period. */
typedef struct {
    const job *j;
    wave_table table;
    int from, to, period;
    unsigned long first_block; /* of random words, for step 0 */
} stretch;

FN int columns_carried(int features) {
    if (!(features & WITH_JACOBIAN))
        return 0;
    return features & FOLLOWER ? 1 : TANGENTS;
}

FN int is_tallied(int features) {
    return MEASURING && !(features & FOLLOWER);
}

/* Beside the cost of noise, watching is not worth a second copy of the loop. */
FN int always_watching(int features) {
    return (features & WITH_NOISE || NOISES > 0) && !FLOW && !(features & FOLLOWER);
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
    white_draws white;
} step_notes;

FN void kick_by_model(int features, int after, const real *force, orbit *o, step_notes *n) {
    n->white.root = o->root_half_step;
    if (features & WITH_TWIN)
        kick_white(after, o->c, force, &o->s, &n->white, o->twin, 0, o->tangent);
    kick_white(after, o->c, force, &o->s, &n->white, o->y, columns_carried(features), o->tangent);
}

/* Noise enters as two independent kicks to v, one on either side of the step. This Strang
 * splitting has weak order 2 and strong order 1. */
FN void begin_step(int features, const stretch *s, int step, const step_forces *f, orbit *o,
                   step_notes *n) {
    EACH (i, DIM)
        n->before[i] = o->y[i];
    if (features & WITH_NOISE) {
        word words[4];
        philox(s->j->seed, o->member, s->first_block + (unsigned)step, words);
        normal_pair(words, n->normals);
        kick(features, o, n->normals[0]);
    }
    if (NOISES > 0) {
        draw_white(s->j->seed, o->member, s->first_block + (unsigned)step, &n->white);
        kick_by_model(features, 0, f->at[0], o, n);
    }
}

FN void take_part(int features, int part, step_forces *f, orbit *o, step_notes *n) {
    if (features & WITH_TWIN)
        method_part(part, ORBIT, o->c, &o->s, f->at, n->stages, o->twin);
    method_part(part, ORBIT, o->c, &o->s, f->at, n->stages, o->y);
    EACH_COLUMN (column, columns_carried(features))
        method_part(part, TANGENT, o->c, &o->s, f->at, n->stages, o->tangent[column]);
}

FN void end_step(int features, const stretch *s, int step, step_forces *f, orbit *o,
                 step_notes *n) {
    if (!(features & FOLLOWER))
        note_defect(&o->s, n->stages[STAGES - 1], o->y, &o->rough);
    if (NOISES > 0)
        kick_by_model(features, 1, f->at[NODES], o, n);
    if (features & WITH_NOISE)
        kick(features, o, n->normals[1]);
    if (is_tallied(features))
        tally_step(features & WITH_NOISE || NOISES > 0, s->j, o->block, o->c, &o->s, step,
                   n->before, o->y, &o->tally);
    if (features & WATCHING)
        watch(s, step, f, n->before, o);
}

FN void step_all(int features, int interleaved, const stretch *s, int step, step_forces *f,
                 orbit *o) {
    step_notes notes[MAX_INTERLEAVED];
    EACH_STAGE (part, PARTS)
        EACH_INTERLEAVED (u, interleaved) {
            if (part == 0) {
                next_forces(o[u].c, s->table, step, &f[u]);
                begin_step(features, s, step, &f[u], &o[u], &notes[u]);
            }
            take_part(features, part, &f[u], &o[u], &notes[u]);
            if (part == PARTS - 1)
                end_step(features, s, step, &f[u], &o[u], &notes[u]);
        }
}

/* In unrolled runs of that many steps, and then one by one. */
FN void take_steps(int features, int interleaved, int run, const stretch *s, orbit *o) {
    step_forces f[MAX_INTERLEAVED];
    int step = s->from;
    EACH_INTERLEAVED (u, interleaved)
        first_forces(o[u].c, s->table, step, &f[u]);
    ROLLED
    for (; run > 1 && step + run <= s->to; step += run)
        EACH (k, run)
            step_all(features, interleaved, s, step + k, f, o);
    ROLLED
    for (; step < s->to; step++)
        step_all(features, interleaved, s, step, f, o);
}

/* The part of the tables that a device holds close by: its first step, and where step 0 would lie.
 */
typedef struct {
    int first, origin;
} staging;

/* Each device's driver has its own way to take_steps, and to get at the tables. */
FN void advance(int features, int interleaved, const stretch *s, orbit *o);
FN staging nothing_staged(void);
FN wave_table table_for_window(const job *j, job_group group, int from, staging *staged);

#endif
