/* Compiled once for each model and variant. The build defines MODEL_HEADER and ENTRY. */
#include "backend/gpu_support.cuh"

#include MODEL_HEADER

#define KERNEL_LINKAGE static
#include "kernels/launch_gpu.h"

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
