/* The words of warp.h in CUDA. KERNEL_LINKAGE stands before each entry point. */
#ifndef DUFFING_KERNELS_DRIVER_THREADS_CUDA_H
#define DUFFING_KERNELS_DRIVER_THREADS_CUDA_H

#define KERNEL(blocks, name, call)                                                                 \
    KERNEL_LINKAGE __global__ void __launch_bounds__(BLOCK_THREADS, blocks)                        \
        name(const __grid_constant__ job whole, int groups, job_slice part) {                      \
        const job *j = &whole;                                                                     \
        const job_slice *slice __attribute__((unused)) = &part;                                    \
        call;                                                                                      \
    }

/* By way of a shuffle, the compiler learns that the whole warp agrees on it. Loop counters and
 * table addresses then live in uniform registers. */
FN int own_warp(void) {
    return __shfl_sync(~0U, (int)(blockIdx.x * BLOCK_THREADS + threadIdx.x) / GROUP, 0);
}

FN int own_lane(void) {
    return (int)threadIdx.x % GROUP;
}

FN int own_row(void) {
    return (int)blockIdx.y;
}

#define from_lane(j, value, lane) __shfl_sync(~0U, value, lane)

#define STAGES_TABLES 1
enum { WARPS_IN_BLOCK = BLOCK_THREADS / WARP };
#define warp_in_block() __shfl_sync(~0U, (int)threadIdx.x / WARP, 0)
#define ROOM(j, room) __shared__ wave_entry room[ROOM_ENTRIES]
#define staged_table(entries, stride)                                                              \
    { entries, stride }

#endif
