/* The two forms of the batched matmul on the GPU. In both, x counts matrices, so that each access
 * of a warp is contiguous, and y counts the threads that share a matrix. */
#pragma once

#include "backend/cuda/support.cuh"
#include "kernels/math/matmul.h"

/* Up to here all of b fits in one thread's registers. */
enum { LARGEST_IN_REGISTERS = 8 };

struct gpu_matrices {
    long long count;
    const double *a, *b;
    double *c;
};

/* A thread keeps WIDTH columns of b. */
template <int N, int WIDTH>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    matmul_in_registers(long long count, const double *__restrict__ a, const double *__restrict__ b,
                        double *__restrict__ c) {
    static_assert(N % WIDTH == 0, "the threads of a matrix take equal shares");
    const long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
    const int first = WIDTH == N ? 0 : (int)threadIdx.y * WIDTH;
    if (i < count)
        matmul_columns(N, first, WIDTH, count, a + i, b + i, c + i);
}

template <int N> static void launch_in_registers(gpu_matrices m, cudaStream_t stream) {
    constexpr int WIDTH = N <= LARGEST_IN_REGISTERS ? N : 4, SIDE = BLOCK_THREADS * WIDTH / N;
    matmul_in_registers<N, WIDTH>
        <<<(unsigned)((m.count + SIDE - 1) / SIDE), dim3(SIDE, N / WIDTH), 0, stream>>>(
            m.count, m.a, m.b, m.c);
}

/* With two rows of a in a thread, each read of shared memory serves two FMAs. */
enum { TILE_ROWS = 2 };

/* A block keeps b of 32 matrices in shared memory. Its loads of a and b all come before the one
 * barrier, so they are under way together. Spare lanes and a spare row load their neighbour's. */
template <int N>
static __global__ void __launch_bounds__((N + TILE_ROWS - 1) / TILE_ROWS * WARP)
    matmul_in_tiles(long long count, const double *__restrict__ a, const double *__restrict__ b,
                    double *__restrict__ c) {
    extern __shared__ double tile[];
    const long long own = blockIdx.x * (long long)WARP + threadIdx.x, i = min(own, count - 1);
    const int first = (int)threadIdx.y * TILE_ROWS;
    double left[TILE_ROWS][N], *right = tile + threadIdx.x;
    EACH (r, TILE_ROWS)
        EACH (k, N) {
            const int e = min(first + r, N - 1) * N + k;
            const double entry = b[e * count + i];
            left[r][k] = a[e * count + i];
            if (N % TILE_ROWS == 0 || first + r < N)
                right[e * WARP] = entry;
        }
    __syncthreads();
    if (own >= count)
        return;
    EACH (column, N)
        EACH (r, TILE_ROWS) {
            const double entry = inner(N, left[r], 1, right + column * WARP, N * WARP);
            if (N % TILE_ROWS == 0 || first + r < N)
                c[((first + r) * N + column) * count + i] = entry;
        }
}

/* The tile takes 64 KB at N = 16, which every GPU from compute capability 7.0 on can give. */
template <int N> static void launch_in_tiles(gpu_matrices m, cudaStream_t stream) {
    constexpr int BYTES = N * N * WARP * sizeof(double);
    cudaFuncSetAttribute(matmul_in_tiles<N>, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
    matmul_in_tiles<N>
        <<<(unsigned)((m.count + WARP - 1) / WARP), dim3(WARP, (N + TILE_ROWS - 1) / TILE_ROWS),
           BYTES, stream>>>(m.count, m.a, m.b, m.c);
}
