/* The matmul's stages on the GPU. */
#include "bench/gpu_buffer.cuh"
#include "bench/gpu_matmul.cuh"
#include "bench/gpu_timer.cuh"

/* Elements in each array. */
enum { LEAST = 1 << 16, MOST = 1 << 26 };

enum { FORM_COPY, FORM_GLOBAL, FORM_TILES, FORM_REGISTERS, FORM_IN_USE };

/* The plain loops, with a thread for each matrix and every operand read from global memory. */
static __global__ void matmul_in_global_memory(int n, gpu_matrices m) {
    const long long i = blockIdx.x * (long long)BLOCK_THREADS + threadIdx.x;
    for (int row = 0; i < m.count && row < n; row++)
        for (int column = 0; column < n; column++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum =
                    fma(m.a[(row * n + k) * m.count + i], m.b[(k * n + column) * m.count + i], sum);
            m.c[(row * n + column) * m.count + i] = sum;
        }
}

template <int... N> static void launch_sized(int form, int n, gpu_matrices m) {
    ((n == N ? (form == FORM_TILES ? launch_in_tiles<N> : launch_in_registers<N>)(m, nullptr)
             : void()),
     ...);
}

/* In the faster form for each size. */
template <int N = 2> static void launch_tuned(int n, gpu_matrices m) {
    if constexpr (N <= MAX_MATRIX_DIM) {
        if (n != N)
            launch_tuned<N + 1>(n, m);
        else if constexpr (N <= LARGEST_IN_REGISTERS)
            launch_in_registers<N>(m, nullptr);
        else
            launch_in_tiles<N>(m, nullptr);
    }
}

bool gpu_multiply(int n, size_t count, const double *a, const double *b, double *c, failure *why) {
    const size_t bytes = count * (size_t)(n * n) * sizeof *a;
    device_buffer left, right, product;
    double seconds = 0;
    const auto launch = [&] {
        launch_tuned(n, {(long long)count, (double *)left.data, (double *)right.data,
                         (double *)product.data});
    };
    return left.upload(a, bytes, why) && right.upload(b, bytes, why) &&
           product.reserve(bytes, why) && gpu_time(launch, &seconds, why) &&
           cuda_ok(cudaMemcpy(c, product.data, bytes, cudaMemcpyDeviceToHost), why);
}

static bool run(const matrices *m, const matmul_stage *self, int n, size_t count, double *seconds,
                failure *why) {
    const gpu_matrices all = {(long long)count, m->a, m->b, m->c};
    const auto launch = [=] {
        if (self->form == FORM_COPY)
            cudaMemcpyAsync(m->c, m->a, count * (size_t)(n * n) * sizeof *m->c,
                            cudaMemcpyDeviceToDevice);
        else if (self->form == FORM_GLOBAL)
            matmul_in_global_memory<<<blocks_for(count), BLOCK_THREADS>>>(n, all);
        else if (self->form == FORM_IN_USE)
            launch_tuned(n, all);
        else
            launch_sized<MATMUL_SIZES>(self->form, n, all);
    };
    return gpu_time(launch, seconds, why);
}

static const matmul_stage stages[] = {
    {"copy", run, FORM_COPY, false, true, false},
    {"global memory", run, FORM_GLOBAL, false, false, false},
    {"shared tiles", run, FORM_TILES, false, false, false},
    {"registers", run, FORM_REGISTERS, false, false, false},
    {"in use", run, FORM_IN_USE, false, false, false},
};

static __global__ void fill(double *entries) {
    const size_t i = blockIdx.x * (size_t)BLOCK_THREADS + threadIdx.x;
    entries[i] = matrices_entry(i);
}

static bool poison(const matrices *m, failure *why) {
    return cuda_ok(cudaMemset(m->c, 0xff, m->elements * sizeof *m->c), why);
}

static bool fetch(const matrices *m, size_t index, double *entry, failure *why) {
    return cuda_ok(cudaMemcpy(entry, m->c + index, sizeof *entry, cudaMemcpyDeviceToHost), why);
}

static void release(matrices *m) {
    cudaFree(m->a);
}

bool gpu_matrices_open(const bench *b, matrices *m, failure *why) {
    size_t available = 0, total = 0, elements = MOST;
    if (!cuda_ok(cudaMemGetInfo(&available, &total), why))
        return false;
    while (elements > LEAST &&
           (3 * elements * sizeof(double) > available / 2 || (double)elements > b->effort * MOST))
        elements /= 2;
    *m = {};
    if (!cuda_ok(cudaMalloc(&m->a, 3 * elements * sizeof(double)), why))
        return false;
    m->elements = elements, m->b = m->a + elements, m->c = m->b + elements;
    m->at = bench_whole(b, DEVICE_GPU);
    m->stages = stages, m->stage_count = sizeof stages / sizeof *stages;
    m->poison = poison, m->fetch = fetch, m->release = release;
    fill<<<blocks_for(2 * elements), BLOCK_THREADS>>>(m->a); /* the next call reports a failure */
    return true;
}
