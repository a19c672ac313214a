/* CUDA: a thread has one point, and a warp is a group. c.h explains the words. */
#ifndef DUFFING_KERNELS_TARGET_CUDA_H
#define DUFFING_KERNELS_TARGET_CUDA_H

#define FN static __device__ __forceinline__
#define CALLED_FN static __device__ __noinline__
#define ROLLED PRAGMA(unroll 1)
#define EACH_UNROLLED(i, count, most) PRAGMA(unroll) for (int i = 0; i < (count); i++)
#if defined(LARGE_VECTORS) /* even a step's stages lie in memory, so copies of code gain little */
#define LONG_FN static __device__ __noinline__
#define EACH(i, count) PRAGMA(unroll 4) for (int i = 0; i < (count); i++)
#else
#define LONG_FN FN
#define EACH(i, count) EACH_UNROLLED (i, count, 0)
#endif
#define RARE_FN LONG_FN
#if defined(LARGE_MATRICES) /* which have outgrown the registers */
#define EACH_LINE(i, count)                                                                        \
    ROLLED                                                                                         \
    for (int i = 0; i < (count); i++)
#else
#define EACH_LINE EACH
#endif

enum { GROUP = 32, MAX_INTERLEAVED = 1 };

#define any_in_group(where) __any_sync(~0U, where)
#define sync_group __syncwarp

#include "kernels/target/one_lane.h"

#if !defined(__CUDACC_RTC__) /* at run time there are no headers to include */
#include <curand_kernel.h>
#define TARGET_HAS_PHILOX

FN void philox(unsigned long long seed, word member, unsigned long long block, word *out) {
    const uint4 counter = {(unsigned)block, (unsigned)(block >> 32), (unsigned)member, 0};
    const uint2 key = {(unsigned)seed, (unsigned)(seed >> 32)};
    const uint4 words = curand_Philox4x32_10(counter, key);
    out[0] = words.x, out[1] = words.y, out[2] = words.z, out[3] = words.w;
}
#endif

#endif
