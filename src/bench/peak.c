/* The FMA peak of each device, against which the sweeps are set. */
#include <math.h>

#include "base/timer.h"
#include "bench/bench.h"
#include "bench/gpu_stages.h"
#include "bench/isa.h"

typedef struct {
    int isa;
    place at;
    int precision;
    long rounds;
    double instructions; /* of the last run */
} spin;

static bool run_spin(void *user, double *seconds, failure *why) {
#define PEAKS(isa, flags, features) {bench_peak_##isa##_double, bench_peak_##isa##_single},
    static peak_fn *const loops[][PRECISION_COUNT] = { EACH_ISA(PEAKS) };
    spin *s = user;
    if (s->at.device == DEVICE_GPU)
        return gpu_spin(s->precision, s->rounds, &s->instructions, seconds, why);
    const double began = timer_now();
#pragma omp parallel for num_threads(s->at.threads)
    for (int t = 0; t < s->at.threads; t++)
        loops[s->isa][s->precision](s->rounds);
    *seconds = timer_now() - began;
    s->instructions =
        (double)s->rounds * PEAK_CHAINS * cpu_lanes(s->isa, s->precision) * s->at.threads;
    return true;
}

/* On one thread, as a wait for others that a busy machine holds up would end the search early. Each
 * size runs twice, since a kernel's first use is slow. */
static bool find_rounds(spin s, double wanted, long *rounds, failure *why) {
    s.at.threads = 1;
    for (s.rounds = 16;; s.rounds *= 4) {
        double first = 0, second = 0;
        if (!run_spin(&s, &first, why) || !run_spin(&s, &second, why))
            return false;
        const double factor = wanted / fmin(first, second);
        if (factor < 8) {
            *rounds = (long)ceil((double)s.rounds * factor);
            return true;
        }
    }
}

bool bench_peak(const bench *b, place at, int precision, double *peak, failure *why) {
    const double allowance = bench_allowance(b) / 2;
    const double crowding = fmax(1, (double)at.threads / b->cpu.threads);
    spin s = {b->cpu.isa, at, precision, .rounds = 0};
    double best = INFINITY;
    if (!find_rounds(s, allowance / 5 / crowding, &s.rounds, why) ||
        !bench_repeat(run_spin, &s, allowance, &best, why))
        return false;
    *peak = s.instructions / best;
    return true;
}
