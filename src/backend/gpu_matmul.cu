/* The batched matmul on its own. */
#include "backend/gpu_support.cuh"
#include "kernels/matmul.h"

/* A thread multiplies one pair of matrices, as many columns at a time as fit in its registers. */
template <int N>
static __global__ void matmul_kernel(long long count, const double *__restrict__ a,
                                     const double *__restrict__ b, double *__restrict__ c) {
    constexpr int WIDTH = N <= 8 ? N : 4;
    const long long i = blockIdx.x * (long long)BLOCK_THREADS + threadIdx.x;
    if (i >= count)
        return;
#pragma unroll 1
    for (int first = 0; first + WIDTH <= N; first += WIDTH)
        matmul_columns(N, first, WIDTH, count, a + i, b + i, c + i);
    if (N % WIDTH != 0)
        matmul_columns(N, N - N % WIDTH, N % WIDTH, count, a + i, b + i, c + i);
}

template <int N>
static void launch(int n, size_t count, const double *a, const double *b, double *c,
                   cudaStream_t stream) {
    if (n == N)
        matmul_kernel<N>
            <<<blocks_for(count), BLOCK_THREADS, 0, stream>>>((long long)count, a, b, c);
    else if constexpr (N < MAX_DIM)
        launch<N + 1>(n, count, a, b, c, stream);
}

void gpu_launch_matmul(int n, size_t count, const double *a, const double *b, double *c,
                       cudaStream_t stream) {
    launch<2>(n, count, a, b, c, stream);
}
