/* What the CUDA files share: error reports, device buffers and the kernels' entry points. */
#pragma once

#include <cuda_runtime.h>

extern "C" {
#include "backend/backend.h"
#include "backend/resident.h"
}

/* Backends opened on one GPU. While one copies results or reruns a few points, the others keep the
 * chip full. */
enum { GPU_STREAMS = 3 };

struct gpu_info {
    device_info common;
    int multiprocessors;
    int arch;                     /* the compute capability: 10 major + minor */
    double rate[PRECISION_COUNT]; /* nominal instructions a second */
};

bool gpu_describe(int device, gpu_info *info, failure *why);
backend *gpu_open(int device, int host_threads, failure *why);

/* True for cudaSuccess; otherwise says what went wrong in the user's terms. */
bool cuda_ok(cudaError_t result, failure *why);

inline unsigned blocks_for(size_t threads) {
    return (unsigned)((threads + BLOCK_THREADS - 1) / BLOCK_THREADS);
}

/* Device memory that grows on demand and is kept between batches. */
struct device_buffer {
    void *data;
    size_t size;

    bool reserve(size_t bytes, failure *why);
    bool upload(const void *from, size_t bytes, cudaStream_t stream, failure *why);
    void release();
};

enum gpu_stage { GPU_START, GPU_INTEGRATE, GPU_SPREAD, GPU_PROPAGATE, GPU_FINISH, GPU_STAGES };

/* The entry points of kernels/driver/cuda.h, for one set of features. */
struct gpu_kernels {
    void *entry[GPU_STAGES];
};

/* Compiles them with NVRTC, and loads them. On success `*library` is for resident_release. */
bool gpu_module_load(void **library, gpu_kernels *out, const kernel_order &order, int arch,
                     failure *why);
double gpu_compile_seconds(const kernel_order *order);
