/* The batched matmul on its own, in the faster form for each size. `duffing bench` times both. */
#include "backend/gpu_matmul.cuh"

template <int N> static void launch(int n, gpu_matrices m, cudaStream_t stream) {
    if constexpr (N <= MAX_DIM) {
        if (n != N)
            launch<N + 1>(n, m, stream);
        else if constexpr (N <= LARGEST_IN_REGISTERS)
            launch_in_registers<N>(m, stream);
        else
            launch_in_tiles<N>(m, stream);
    }
}

void gpu_launch_matmul(int n, size_t count, const double *a, const double *b, double *c,
                       cudaStream_t stream) {
    launch<2>(n, {(long long)count, a, b, c}, stream);
}
