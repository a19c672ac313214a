/* The FMA peak of each device, against which the sweeps are set. */
#include <math.h>

#include "bench/bench.h"
#include "bench/gpu_stages.h"
#include "bench/isa.h"

typedef struct {
    isa_id isa;
    place at;
    int precision;
    long rounds;
    double instructions; /* of the last run */
} spin;

static bool run_spin(void *user, double *seconds, failure *why) {
    static peak_fn *const loops[ISA_COUNT][PRECISION_COUNT] = {
        {bench_peak_scalar_double, bench_peak_scalar_single},
#if defined(__x86_64__)
        {bench_peak_avx2_double, bench_peak_avx2_single},
        {bench_peak_avx512_double, bench_peak_avx512_single},
#endif
    };
    spin *s = user;
    if (s->at.device == DEVICE_GPU)
        return gpu_spin(s->precision, s->rounds, &s->instructions, seconds, why);
    const double began = monitor_now();
#pragma omp parallel for num_threads(s->at.threads)
    for (int t = 0; t < s->at.threads; t++)
        loops[s->isa][s->precision](s->rounds);
    *seconds = monitor_now() - began;
    s->instructions =
        (double)s->rounds * PEAK_CHAINS * cpu_lanes(s->isa, s->precision) * s->at.threads;
    return true;
}

bool bench_peak(const bench *b, place at, int precision, double *peak, failure *why) {
    const double allowance = bench_allowance(b);
    spin s = {b->cpu.isa, at, precision, .rounds = 16};
    double best = 0;
    /* Two runs a size, lest the first use of a thread or a kernel end the search. */
    while (best < allowance / 50) {
        double again = 0;
        s.rounds *= 2;
        if (!run_spin(&s, &best, why) || !run_spin(&s, &again, why))
            return false;
        best = fmin(best, again);
    }
    if (!bench_repeat(run_spin, &s, allowance / 2, &best, why))
        return false;
    *peak = s.instructions / best;
    return true;
}
