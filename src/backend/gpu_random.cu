/* The random words behind an ensemble's starts, from cuRAND. */
#include <curand_kernel.h>

#include "backend/gpu_support.cuh"

static __global__ void draw_kernel(uint64_t seed, uint64_t block, const uint32_t *members,
                                   size_t count, uint4 *words) {
    const size_t i = blockIdx.x * (size_t)BLOCK_THREADS + threadIdx.x;
    if (i >= count)
        return;
    curandStatePhilox4_32_10_t stream;
    curand_init(seed, members[i], 4 * block, &stream);
    words[i] = curand4(&stream);
}

void gpu_launch_draw(uint64_t seed, uint64_t block, const uint32_t *members, size_t count,
                     uint32_t *words, cudaStream_t stream) {
    draw_kernel<<<blocks_for(count), BLOCK_THREADS, 0, stream>>>(seed, block, members, count,
                                                                 (uint4 *)words);
}
