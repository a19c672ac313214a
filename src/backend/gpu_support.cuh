/* What the CUDA files share: error reports, device buffers and the kernels' entry points. */
#ifndef DUFFING_BACKEND_GPU_SUPPORT_CUH
#define DUFFING_BACKEND_GPU_SUPPORT_CUH

#include <cuda_runtime.h>

extern "C" {
#include "backend/gpu.h"
}

enum { WARP = 32, BLOCK_THREADS = 128 };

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

/* One set for each model. A warp takes one group, and `groups` of them are at work. */
struct gpu_kernels {
    void (*start)(job j, int groups);
    void (*integrate[FEATURE_SETS])(job j, int groups, job_slice slice);
    void (*propagate)(job j, int groups, job_slice slice);
    void (*finish)(job j, int groups);
};

const gpu_kernels *gpu_kernels_cubic();
const gpu_kernels *gpu_kernels_duffing();

/* These launch on device memory, and return at once. */
void gpu_launch_matmul(int n, size_t count, const double *a, const double *b, double *c,
                       cudaStream_t stream);
void gpu_launch_draw(uint64_t seed, uint64_t block, const uint32_t *members, size_t count,
                     uint32_t *words, cudaStream_t stream);

#endif
