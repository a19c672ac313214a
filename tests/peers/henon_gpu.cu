/* Henon's map on the GPU, an orbit to a thread, with nothing checked, kept or written.
 *     henon_gpu POINTS ITERATIONS   prints the iterations a second, and the last point's x */
#include <stdio.h>
#include <stdlib.h>

#include "bench/gpu_buffer.cuh"
#include "bench/gpu_timer.cuh"

/* a falls from 1.4 to 0.2, where the orbit comes to rest. */
static __global__ void iterate(long points, int iterations, double *ends) {
    const long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    const double a = 1.4 - 1.2 * (double)i / (double)(points - 1);
    double x = 0, y = 0;
#pragma unroll 16
    for (int n = 0; n < iterations; n++) {
        const double next = fma(-a, x * x, y + 1);
        y = 0.3 * x, x = next;
    }
    if (i < points)
        ends[i] = x;
}

int main(int count, char **words) {
    const long points = count == 3 ? strtol(words[1], nullptr, 10) : 0;
    const int iterations = count == 3 ? (int)strtol(words[2], nullptr, 10) : 0;
    if (points < 2 || iterations < 1) {
        fputs("usage: henon_gpu POINTS ITERATIONS\n", stderr);
        return 2;
    }
    double seconds = 0, last = 0;
    device_buffer buffer;
    failure why;
    bool ok = buffer.reserve((size_t)points * sizeof last, &why);
    double *ends = (double *)buffer.data;
    const auto launch = [&] {
        iterate<<<blocks_for((size_t)points), BLOCK_THREADS>>>(points, iterations, ends);
    };
    for (int round = 0; round < 2; round++) /* the first loads the kernel */
        ok = ok && gpu_time(launch, &seconds, &why);
    ok = ok &&
         cuda_ok(cudaMemcpy(&last, ends + points - 1, sizeof last, cudaMemcpyDeviceToHost), &why);
    if (!ok) {
        fprintf(stderr, "%s\n", why.message);
        return 1;
    }
    printf("%.6g %.17g\n", (double)points * iterations / seconds, last);
    return 0;
}
