/* The kernels as the GPU runs them: a warp takes one group, and `groups` of them are at work.
 * A model header comes first. KERNEL_LINKAGE stands before each entry point. */
#ifndef DUFFING_KERNELS_LAUNCH_GPU_H
#define DUFFING_KERNELS_LAUNCH_GPU_H

#include "finish.h"
#include "integrate.h"
#include "propagate.h"
#include "start.h"

/* On a full chip, a small model gives up registers so that five or six blocks fit on each
 * multiprocessor. On one that is not full, a kernel may take all that shorten its steps. */
#define SMALL_MODEL (DIM <= 2 && ORDER == 4 && !DAMPED)
#define FULL_CHIP(features)                                                                        \
    __launch_bounds__(BLOCK_THREADS, !SMALL_MODEL               ? 1                                \
                                     : (features)&WITH_JACOBIAN ? BY_PRECISION(5, 6)               \
                                                                : 6)
#define IDLE_CHIP __launch_bounds__(BLOCK_THREADS, 1)
#define KERNEL(bounds, name)                                                                       \
    KERNEL_LINKAGE __global__ void bounds name(const __grid_constant__ job j, int groups,          \
                                               job_slice slice)

/* By way of a shuffle, the compiler learns that the whole warp agrees on it. Loop counters and
 * table addresses then live in uniform registers. */
FN int own_warp() {
    return __shfl_sync(~0U, (int)(blockIdx.x * BLOCK_THREADS + threadIdx.x) / GROUP, 0);
}

FN int own_lane() {
    return (int)threadIdx.x % GROUP;
}

FN scalar *own_block(const job &j, int group, int lane) {
    return (scalar *)j.data + (long long)group * j.row.count * GROUP + lane;
}

FN scalar *own_jacobians(const job_slice &slice, int group) {
    return (scalar *)slice.jacobians + group * GROUP + own_lane();
}

FN void advance(int features, int in_flight, const stretch *s, orbit *o) {
    if (!(features & PAIRED)) {
        take_steps(features, in_flight, s, o);
        return;
    }
    const int lane = own_lane() % (GROUP / 2), twin_lane = lane + GROUP / 2;
    EACH (i, DIM)
        o->y[i] = own_lane() == twin_lane ? o->twin[i] : o->y[i];
    take_steps(features & ~WITH_TWIN, in_flight, s, o);
    EACH (i, DIM) {
        o->twin[i] = __shfl_sync(~0U, o->y[i], twin_lane);
        o->y[i] = __shfl_sync(~0U, o->y[i], lane);
    }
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

/* With Jacobians the grid has a further row for each column. A twin alone has two warps a group. */
FN void integrate_spread(int features, const job &j, int groups, const job_slice &slice) {
    if (features & WITH_JACOBIAN && blockIdx.y > 0)
        integrate_group((features & ~WITH_TWIN) | FOLLOWER | ALONE, (int)blockIdx.y - 1, j, groups,
                        slice);
    else if (features & WITH_JACOBIAN)
        integrate_group((features & ~WITH_JACOBIAN) | ALONE, 0, j, groups, slice);
    else if (features == WITH_TWIN && !FLOW)
        integrate_group(features | PAIRED | ALONE, 0, j, groups, slice);
}

#define INTEGRATORS(features)                                                                      \
    KERNEL(FULL_CHIP(features), integrate_##features) {                                            \
        if (!((features)&WITH_JACOBIAN) || DIM <= LARGEST_DIM_IN_ONE_THREAD)                       \
            integrate_group(features, 0, j, groups, slice);                                        \
    }                                                                                              \
    KERNEL(IDLE_CHIP, spread_##features) {                                                         \
        integrate_spread(features, j, groups, slice);                                              \
    }

MODEL_FEATURE_SETS(INTEGRATORS)

KERNEL(FULL_CHIP(0), start_kernel) {
    const int group = own_warp();
    if (group < groups)
        start(&j, own_block(j, group, own_lane()));
}

KERNEL(FULL_CHIP(0), propagate_kernel) {
    const int group = own_warp();
    if (group < groups)
        propagate(&j, j.groups[group], own_block(j, group, own_lane()), &slice,
                  own_jacobians(slice, group));
}

KERNEL(FULL_CHIP(0), finish_kernel) {
    const int group = own_warp();
    if (group < groups)
        finish(&j, j.groups[group], own_block(j, group, own_lane()));
}

#endif
