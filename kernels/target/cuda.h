/* CUDA: a thread has one point, and a warp is a group. c.h explains the words. */
#ifndef DUFFING_KERNELS_TARGET_CUDA_H
#define DUFFING_KERNELS_TARGET_CUDA_H

#define FN static __device__ __forceinline__
#define CALLED_FN static __device__ __noinline__

#include "kernels/target/unrolling.h"

enum { GROUP = 32, MAX_INTERLEAVED = 1 };

#define any_in_group(where) __any_sync(~0U, where)
#define any_in_step(j, where) any_in_group(where)
#define sync_group __syncwarp
#define THREADS "kernels/driver/threads_cuda.h"

#include "kernels/target/one_lane.h"

#if !defined(__CUDACC_RTC__) /* at run time there are no headers to include */
#include <curand_kernel.h>
#define TARGET_HAS_PHILOX

FN void philox(unsigned long seed, word member, unsigned long block, word *out) {
    const uint4 counter = {(unsigned)block, (unsigned)(block >> 32), (unsigned)member, 0};
    const uint2 key = {(unsigned)seed, (unsigned)(seed >> 32)};
    const uint4 words = curand_Philox4x32_10(counter, key);
    out[0] = words.x, out[1] = words.y, out[2] = words.z, out[3] = words.w;
}
#endif

#endif
