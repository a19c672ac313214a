/* The adaptive kernels as the GPU runs them. A model header comes first. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_CUDA_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_CUDA_H

#include "kernels/driver/adaptive.h"
#include "kernels/driver/warp.h"

/* A small model without neighbours gives up registers for a third block on each multiprocessor. */
#define BOUNDS __launch_bounds__(BLOCK_THREADS, DIM <= 3 && FEATURES == 0 ? 3 : 1)
#define INTEGRATOR(features)                                                                       \
    KERNEL(BOUNDS, integrate_##features) {                                                         \
        const int group = own_warp();                                                              \
        if (group >= groups)                                                                       \
            return;                                                                                \
        const int point = slice.points[group * GROUP + own_lane()];                                \
        integrate(&j, j.groups[0], own_block(j, point / GROUP, point % GROUP), slice.count);       \
    }

#if HAS_STAGE(INTEGRATE_STAGE)
MODEL_FEATURE_SETS(INTEGRATOR)
#endif

#if HAS_STAGE(START_STAGE)
KERNEL(BOUNDS, start_kernel) {
    const int group = own_warp();
    if (group < groups)
        start(&j, j.groups[group], own_block(j, group, own_lane()));
}
#endif

#if HAS_STAGE(FINISH_STAGE)
KERNEL(BOUNDS, finish_kernel) {
    const int group = own_warp();
    if (group < groups)
        finish(&j, j.groups[group], own_block(j, group, own_lane()));
}
#endif

#endif
