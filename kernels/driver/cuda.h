/* The fixed-step kernels as the GPU runs them. A model header comes first. */
#ifndef DUFFING_KERNELS_DRIVER_CUDA_H
#define DUFFING_KERNELS_DRIVER_CUDA_H

#include "kernels/driver/integrate.h"
#include "kernels/driver/start.h"
#include "kernels/driver/warp.h"
#include "kernels/measure/finish.h"
#include "kernels/measure/propagate.h"

/* On a full chip, a small model gives up registers so that five or six blocks fit on each
 * multiprocessor. On one that is not full, a kernel may take all that shorten its steps. */
#define SMALL_MODEL (DIM <= 2 && ORDER == 4 && !DAMPED && !MEASURING)
#define FULL_CHIP(features)                                                                        \
    __launch_bounds__(BLOCK_THREADS, !SMALL_MODEL               ? 1                                \
                                     : (features)&WITH_JACOBIAN ? BY_PRECISION(5, 6)               \
                                                                : 6)
#define IDLE_CHIP __launch_bounds__(BLOCK_THREADS, 1)

FN scalar *own_jacobians(const job_slice &slice, int group) {
    return (scalar *)slice.jacobians + group * GROUP + own_lane();
}

/* A warp keeps the part of its tables that it is working through in shared memory. That is up to 7%
 * faster than global memory, and 20% on a chip that is not full. Constant memory gains nothing, and
 * slows small sweeps by 40%. */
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

FN staging nothing_staged(void) {
    return {-STAGED, 0};
}

/* Longer steps gain nothing from unrolling. */
FN int steps_are_short(int features) {
    const int finds_crossings = features & WATCHING && FLOW;
    return !STEPS_ARE_LONG && ORDER == 4 && !(features & WITH_NOISE) && !finds_crossings;
}

/* A short loop stays in the instruction cache, which the warps of a full chip share: there the
 * tightest kernel is up to 6% slower in runs of 16. A warp on its own gains from fewer branches. */
FN int unrolled_steps(int features) {
    const int tightest = BY_PRECISION(1, 0) && (features & ~WATCHING) == WITH_TWIN;
    if (!steps_are_short(features))
        return 1;
    if (is_tallied(features))
        return SIGNALS > 0 ? 2 : 4;
    if (DAMPED)
        return 4;
    return features & ALONE ? 16 : tightest ? 2 : 4;
}

FN void advance(int features, int interleaved, const stretch *s, orbit *o) {
    if (!(features & PAIRED)) {
        take_steps(features, interleaved, unrolled_steps(features), s, o);
        return;
    }
    const int lane = own_lane() % (GROUP / 2), twin_lane = lane + GROUP / 2;
    EACH (i, DIM)
        o->y[i] = own_lane() == twin_lane ? o->twin[i] : o->y[i];
    take_steps(features & ~WITH_TWIN, interleaved, unrolled_steps(features), s, o);
    EACH (i, DIM) {
        o->twin[i] = __shfl_sync(~0U, o->y[i], twin_lane);
        o->y[i] = __shfl_sync(~0U, o->y[i], lane);
    }
    EACH (i, CHECKED)
        o->rough.sum[i] = __shfl_sync(~0U, o->rough.sum[i], lane);
    EACH (i, features & WATCHING ? PEAK_ROWS : 0)
        o->peak[i] = __shfl_sync(~0U, o->peak[i], lane);
}

FN void integrate_group(int features, int column, const job &j, int groups,
                        const job_slice &slice) {
    const int warp = own_warp(), group = features & PAIRED ? warp / 2 : warp, half = GROUP / 2;
    const int lane = features & PAIRED ? warp % 2 * half + own_lane() % half : own_lane();
    if (group < groups)
        integrate(features, 1, column, &j, j.groups[group], own_block(j, group, lane), &slice,
                  own_jacobians(slice, group));
}

/* On a chip that is not full, the latency of a step's eight dependent instructions rules. With
 * Jacobians the grid has a further row for each column. A twin alone has two warps a group. */
FN void integrate_spread(int features, const job &j, int groups, const job_slice &slice) {
    if (features & WITH_JACOBIAN && THIN)
        return;
    if (features & WITH_JACOBIAN && blockIdx.y > 0)
        integrate_group((features & ~WITH_TWIN) | FOLLOWER | ALONE, (int)blockIdx.y - 1, j, groups,
                        slice);
    else if (features & WITH_JACOBIAN)
        integrate_group((features & ~WITH_JACOBIAN) | ALONE, 0, j, groups, slice);
    else if (features == WITH_TWIN && !FLOW && !MEASURING)
        integrate_group(features | PAIRED | ALONE, 0, j, groups, slice);
}

#define INTEGRATOR(features)                                                                       \
    KERNEL(FULL_CHIP(features), integrate_##features) {                                            \
        if (!((features)&WITH_JACOBIAN) || DIM <= LARGEST_DIM_IN_ONE_THREAD || THIN)               \
            integrate_group(features, 0, j, groups, slice);                                        \
    }
#define SPREAD(features)                                                                           \
    KERNEL(IDLE_CHIP, spread_##features) {                                                         \
        integrate_spread(features, j, groups, slice);                                              \
    }

#if HAS_STAGE(INTEGRATE_STAGE)
MODEL_FEATURE_SETS(INTEGRATOR)
#endif

#if HAS_STAGE(SPREAD_STAGE)
MODEL_FEATURE_SETS(SPREAD)
#endif

#if HAS_STAGE(START_STAGE)
KERNEL(FULL_CHIP(0), start_kernel) {
    const int group = own_warp();
    if (group < groups)
        start(&j, own_block(j, group, own_lane()));
}
#endif

#if HAS_STAGE(PROPAGATE_STAGE)
KERNEL(FULL_CHIP(0), propagate_kernel) {
    const int group = own_warp();
    if (group < groups && !THIN)
        propagate(&j, j.groups[group], own_block(j, group, own_lane()), &slice,
                  own_jacobians(slice, group));
}
#endif

#if HAS_STAGE(FINISH_STAGE)
KERNEL(FULL_CHIP(0), finish_kernel) {
    const int group = own_warp();
    if (group < groups)
        finish(&j, j.groups[group], own_block(j, group, own_lane()));
}
#endif

#endif
