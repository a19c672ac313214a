/* What the CUDA files share: error reports and the kernels' entry points. */
#pragma once

#include <cuda_runtime.h>

extern "C" {
#include "backend/gpu/gpu.h"
#include "backend/resident.h"
}

struct gpu_info {
    device_info common;
    int multiprocessors;
    size_t resident_threads;
    int arch;                     /* the compute capability: 10 major + minor */
    double rate[PRECISION_COUNT]; /* nominal instructions a second */
};

bool gpu_describe(int device, gpu_info *info, failure *why);
backend *gpu_open(int device, int host_threads, failure *why);
void gpu_compile_ahead(int device, const kernel_order *order);

/* True for cudaSuccess; otherwise says what went wrong in the user's terms. */
bool cuda_ok(cudaError_t result, failure *why);

inline unsigned blocks_for(size_t threads) {
    return (unsigned)((threads + BLOCK_THREADS - 1) / BLOCK_THREADS);
}

/* The entry points of kernels/driver/gpu.h, for one set of features. */
struct gpu_kernels {
    void *entry[GPU_STAGES];
};

/* Compiles them with NVRTC, and loads them. On success `*library` is for resident_release. */
bool gpu_module_load(void **library, gpu_kernels *out, const kernel_order &order, int device,
                     failure *why);
double gpu_compile_seconds(const kernel_order *order);
