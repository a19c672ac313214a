/* The parts of the benchmark that are compiled once for each instruction set, from isa/. */
#ifndef DUFFING_BENCH_ISA_H
#define DUFFING_BENCH_ISA_H

#include "backend/cpu_kernels.h"

enum { PEAK_CHAINS = 12 };

/* Does `rounds` FMAs in each lane of each chain. The result only keeps them from being dropped. */
typedef double peak_fn(long rounds);

peak_fn bench_peak_scalar_double, bench_peak_scalar_single, bench_peak_avx2_double,
    bench_peak_avx2_single, bench_peak_avx512_double, bench_peak_avx512_single;

/* The matmul's stages on the way to backend/cpu_matmul.c, and a copy of a's entries [from, to),
 * which are whole cache lines. */
enum { LOOPS_PLAIN, LOOPS_REORDERED, LOOPS_SIMD, LOOPS_COPY, LOOPS_COUNT };

extern cpu_matmul_fn *const bench_loops_scalar[LOOPS_COUNT],
    *const bench_loops_avx2[LOOPS_COUNT], *const bench_loops_avx512[LOOPS_COUNT];

#endif
