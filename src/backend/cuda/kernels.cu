/* Compiled once for each prebuilt set. The build defines TARGET, MODEL, METHOD and ENTRY. */
#include "backend/cuda/support.cuh"

#include MODEL

#define KERNEL_LINKAGE static
#include "kernels/driver/gpu.h"

#define LISTED(set)                                                                                \
    if (features == (set))                                                                         \
        kernels.entry[INTEGRATE_STAGE] = (void *)integrate_##set,                                  \
        kernels.entry[SPREAD_STAGE] = (void *)spread_##set;

gpu_kernels ENTRY(int features) {
    gpu_kernels kernels = {};
    kernels.entry[START_STAGE] = (void *)start_kernel;
    kernels.entry[PROPAGATE_STAGE] = (void *)propagate_kernel;
    kernels.entry[FINISH_STAGE] = (void *)finish_kernel;
    MODEL_FEATURE_SETS(LISTED)
    return kernels;
}
