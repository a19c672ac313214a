/* The method that the includer has picked, and the forces at its nodes. */
#ifndef DUFFING_KERNELS_FORCES_H
#define DUFFING_KERNELS_FORCES_H

#if defined(SPLIT6)
#include "split6.h"
#else
#include "rk4.h"
#endif

FN void method_step(motion kind, const real *c, const step_size *s, force_set *f,
                    real (*stages)[DIM], real *y) {
    EACH_STAGE (part, PARTS)
        method_part(part, kind, c, s, f, stages, y);
}

/* A step works on states in the method's own units. `to` may be `from`. */
FN void enter_method(const step_size *s, const real *from, real *to) {
    EACH (i, DIM)
        to[i] = SCALES_VELOCITIES && i % 2 ? held_velocity(s, from[i]) : from[i];
}

FN void leave_method(const step_size *s, const real *from, real *to) {
    EACH (i, DIM)
        to[i] = SCALES_VELOCITIES && i % 2 ? true_velocity(s, from[i]) : from[i];
}

typedef struct __attribute__((aligned(2 * sizeof(scalar)))) {
    scalar at[PITCH];
} wave_entry;

/* Wave w over step k is first[w * stride + k]. */
typedef struct {
    const wave_entry *first;
    int stride;
} wave_table;

/* At the step's start, and then at each node. */
typedef struct {
    force_set at[NODES + 1];
} step_forces;

FN wave_table table_of(const job *j, job_group group, int doubled) {
    const int length = group.steps + TABLE_MARGIN;
    wave_table table = {(const wave_entry *)j->tables + group.table + (doubled ? length : 0),
                        TABLES_PER_WAVE * length};
    return table;
}

/* Readies f for next_forces at `step`. */
FN void first_forces(const real *c, wave_table table, int step, step_forces *f) {
    real wave[AT_LEAST_ONE(WAVES)];
    EACH (w, WAVES)
        wave[w] = broadcast(table.first[w * table.stride + step - 1].at[NODES - 1]);
    model_force(c, wave, f->at[NODES]);
}

/* Moves f on to `step`, which starts with the force that the last one ended with. */
FN void next_forces(const real *c, wave_table table, int step, step_forces *f) {
    real wave[NODES][AT_LEAST_ONE(WAVES)];
    EACH (w, WAVES) {
        const wave_entry entry = table.first[w * table.stride + step];
        EACH (node, NODES)
            wave[node][w] = broadcast(entry.at[node]);
    }
    EACH (i, FORCES)
        f->at[0][i] = f->at[NODES][i];
    EACH (node, NODES)
        model_force(c, wave[node], f->at[node + 1]);
}

/* A flow's step and time in `period`, which may differ from lane to lane. */
FN real enter_period(const job *j, const scalar *block, int steps, real period, real *c) {
    real early = get(block, j->row.early_step), late = get(block, j->row.step);
    real measured = period - splat(j->transient);
    real h = choose(measured < splat(0), early, late);
    if (READS_TIME) {
        real transient = early * splat((double)steps * j->transient);
        c[COEF_PERIOD % AT_LEAST_ONE(COEFFICIENTS)] = h * splat(steps);
        c[COEF_ORIGIN] = FMA(h * splat(steps), measured, transient);
    }
    return h;
}

/* On the GPU: the first step that a warp holds, and where step 0 would lie in its block's room. */
typedef struct {
    int first, origin;
} staging;

#if defined(__CUDACC__)
/* A warp keeps the part of its tables that it is working through in shared memory. */
enum { WARPS_IN_BLOCK = BLOCK_THREADS / WARP, STAGING_BYTES = 4096 };
enum { WINDOW_BYTES = AT_LEAST_ONE(WAVES) * LONGEST_WINDOW * (int)sizeof(wave_entry) };
enum { STAGED = AT_LEAST_ONE(STAGING_BYTES / WINDOW_BYTES) * LONGEST_WINDOW };

FN wave_table table_for_window(const job *j, job_group group, int from, staging *staged) {
    enum { WAVE_ROOM = STAGED + 1, WARP_ROOM = AT_LEAST_ONE(WAVES) * WAVE_ROOM };
    __shared__ wave_entry room[WARPS_IN_BLOCK * WARP_ROOM];
    if (WAVES > 0 && (unsigned)(from - staged->first) >= STAGED) {
        const wave_table whole = table_of(j, group, 0);
        const int first = from / STAGED * STAGED;
        const int own = __shfl_sync(~0U, (int)threadIdx.x / WARP, 0) * WARP_ROOM;
        staged->first = first, staged->origin = own + 1 - first;
        __syncwarp();
        EACH (round, STAGED / WARP + 1)
            EACH (w, WAVES) {
                const int k = round * WARP + (int)threadIdx.x % WARP;
                if (k <= STAGED && first + k <= group.steps)
                    room[own + w * WAVE_ROOM + k] = whole.first[w * whole.stride + first + k - 1];
            }
        __syncwarp();
    }
    wave_table table = {room + staged->origin, WAVE_ROOM};
    return table;
}
#else
enum { STAGED = 0 };

FN wave_table table_for_window(const job *j, job_group group, int from, const staging *staged) {
    (void)from, (void)staged;
    return table_of(j, group, 0);
}
#endif

#endif
