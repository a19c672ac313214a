/* Compiled once for each prebuilt set. The build defines TARGET, MODEL, METHOD and ENTRY. */
#include "backend/cuda/support.cuh"

#include MODEL

#define KERNEL_LINKAGE static
#include "kernels/driver/cuda.h"

#define LISTED(set)                                                                                \
    if (features == (set))                                                                         \
        kernels.entry[GPU_INTEGRATE] = (void *)integrate_##set,                                    \
        kernels.entry[GPU_SPREAD] = (void *)spread_##set;

gpu_kernels ENTRY(int features) {
    gpu_kernels kernels = {};
    kernels.entry[GPU_START] = (void *)start_kernel;
    kernels.entry[GPU_PROPAGATE] = (void *)propagate_kernel;
    kernels.entry[GPU_FINISH] = (void *)finish_kernel;
    MODEL_FEATURE_SETS(LISTED)
    return kernels;
}
