/* Compiles a typed model's kernels with NVRTC, which is loaded only now. */
#ifndef DUFFING_COMPILE_FOR_GPU_CUH
#define DUFFING_COMPILE_FOR_GPU_CUH

#include "backend/gpu_support.cuh"

/* Starts out all zero. */
struct gpu_module {
    void *library;
    gpu_kernels kernels;

    bool load(const kernel_order &order, const gpu_info &gpu, failure *why);
    void release();
};

#endif
