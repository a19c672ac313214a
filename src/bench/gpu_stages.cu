/* The FMA peak and the textbook sweep on the GPU. */
#include "bench/gpu_buffer.cuh"
#include "bench/gpu_timer.cuh"
#include "bench/textbook.h"

enum { CHAINS = 8, UNROLLED = 32, BLOCKS_A_MULTIPROCESSOR = 32 };

/* The factor and the term are constants: an FMA on three registers may run at a lower rate. */
template <class T> static __global__ void spin(long rounds, T factor, T *never) {
    T chain[CHAINS], sum = 0;
    EACH (j, CHAINS)
        chain[j] = (T)(threadIdx.x + j);
    for (long i = 0; i < rounds; i++)
        EACH (k, UNROLLED * CHAINS)
            chain[k % CHAINS] = fma(chain[k % CHAINS], factor, (T)0.5);
    EACH (j, CHAINS)
        sum += chain[j];
    if (sum < 0)
        *never = sum;
}

bool gpu_spin(int precision, long rounds, double *instructions, double *seconds, failure *why) {
    int multiprocessors = 0;
    if (!cuda_ok(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0), why))
        return false;
    const unsigned blocks = (unsigned)multiprocessors * BLOCKS_A_MULTIPROCESSOR;
    *instructions = (double)rounds * UNROLLED * CHAINS * blocks * BLOCK_THREADS;
    const auto launch = [=] {
        if (precision == PRECISION_SINGLE)
            spin<float><<<blocks, BLOCK_THREADS>>>(rounds, 0.999F, nullptr);
        else
            spin<double><<<blocks, BLOCK_THREADS>>>(rounds, 0.999, nullptr);
    };
    return gpu_time(launch, seconds, why);
}

static __global__ void textbook(sweep s, answer *answers) {
    const size_t i = blockIdx.x * (size_t)BLOCK_THREADS + threadIdx.x;
    if (i < s.points)
        answers[i] = textbook_point(textbook_omega(i, s.points), s.periods, SWEEP_STEPS);
}

bool gpu_textbook(const sweep *s, answer *answers, double *seconds, failure *why) {
    const size_t bytes = s->points * sizeof *answers;
    device_buffer found;
    const auto launch = [&] {
        textbook<<<blocks_for(s->points), BLOCK_THREADS>>>(*s, (answer *)found.data);
    };
    return found.reserve(bytes, why) && gpu_time(launch, seconds, why) &&
           cuda_ok(cudaMemcpy(answers, found.data, bytes, cudaMemcpyDeviceToHost), why);
}
