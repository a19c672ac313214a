/* What the GPU's kernels share: a warp takes one group, and `groups` of them are at work.
 * KERNEL_LINKAGE stands before each entry point. */
#ifndef DUFFING_KERNELS_DRIVER_WARP_H
#define DUFFING_KERNELS_DRIVER_WARP_H

#include "kernels/job.h"
#include "kernels/target/target.h"

/* At run time each stage's kernel is compiled by itself, side by side with the others. */
#define START_STAGE 0
#define INTEGRATE_STAGE 1
#define SPREAD_STAGE 2
#define PROPAGATE_STAGE 3
#define FINISH_STAGE 4
#if defined(ONLY_STAGE)
#define HAS_STAGE(stage) ((stage) == ONLY_STAGE)
#else
#define HAS_STAGE(stage) 1
#endif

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

#endif
