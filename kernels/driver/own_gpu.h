/* The kernels of own.h as the GPU runs them. A model header comes first. */
#ifndef DUFFING_KERNELS_DRIVER_OWN_GPU_H
#define DUFFING_KERNELS_DRIVER_OWN_GPU_H

#include "kernels/driver/own.h"
#include "kernels/driver/warp.h"

/* It has no tables to stage. */
#define ROOM_ENTRY scalar
#define ROOM_ENTRIES 1

#define INTEGRATOR(features)                                                                       \
    KERNEL(1, integrate_##features, IN_OWN_GROUP(integrate(j, group, block, 1, slice)))

#if HAS_STAGE(INTEGRATE_STAGE)
MODEL_FEATURE_SETS(INTEGRATOR)
#endif

#if HAS_STAGE(START_STAGE)
KERNEL(1, start_kernel, IN_OWN_GROUP(start(j, group, block)))
#endif

#if HAS_STAGE(FINISH_STAGE)
KERNEL(1, finish_kernel, IN_OWN_GROUP(finish(j, group, block)))
#endif

#endif
