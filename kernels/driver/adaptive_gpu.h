/* The adaptive kernels as the GPU runs them. A model header comes first. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_GPU_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_GPU_H

#include "kernels/driver/adaptive.h"
#include "kernels/driver/warp.h"

/* A small model without neighbours gives up registers for a third block on each multiprocessor. */
#define BLOCKS (DIM <= 3 && FEATURES == 0 ? 3 : 1)

/* It has no tables to stage. */
#define ROOM_ENTRY scalar
#define ROOM_ENTRIES 1

FN void integrate_listed(const job *j, int groups, const job_slice *slice) {
    const int group = own_warp();
    if (group >= groups)
        return;
    const int point = slice->points[group * GROUP + own_lane()];
    integrate(j, j->groups[0], own_block(j, point / GROUP, point % GROUP), slice->count);
}

#define INTEGRATOR(features)                                                                       \
    KERNEL(BLOCKS, integrate_##features, integrate_listed(j, groups, slice))

#if HAS_STAGE(INTEGRATE_STAGE)
MODEL_FEATURE_SETS(INTEGRATOR)
#endif

#if HAS_STAGE(START_STAGE)
KERNEL(BLOCKS, start_kernel, IN_OWN_GROUP(start(j, j->groups[group], block)))
#endif

#if HAS_STAGE(FINISH_STAGE)
KERNEL(BLOCKS, finish_kernel, IN_OWN_GROUP(finish(j, j->groups[group], block)))
#endif

#endif
