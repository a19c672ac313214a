/* What the CUDA files share: error reports, device buffers and the kernels' entry points. */
#ifndef DUFFING_BACKEND_GPU_SUPPORT_CUH
#define DUFFING_BACKEND_GPU_SUPPORT_CUH

#include <cuda_runtime.h>

extern "C" {
#include "backend/gpu.h"
}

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

/* The entry points of kernels/launch_gpu.h, for one set of features. */
struct gpu_kernels {
    void *entry[GPU_STAGES];
};

#define DECLARE_GPU_KERNELS(prefix, variant) gpu_kernels prefix##_##variant(int features);

EACH_VARIANT(DECLARE_GPU_KERNELS, gpu_kernels_cubic)
EACH_VARIANT(DECLARE_GPU_KERNELS, gpu_kernels_duffing)

/* These launch on device memory, and return at once. */
void gpu_launch_matmul(int n, size_t count, const double *a, const double *b, double *c,
                       cudaStream_t stream);
void gpu_launch_draw(uint64_t seed, uint64_t block, const uint32_t *members, size_t count,
                     uint32_t *words, cudaStream_t stream);

#endif
