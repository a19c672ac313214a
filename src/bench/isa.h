/* The parts of the benchmark that are compiled once for each instruction set, from isa/. */
#pragma once

#include <stddef.h>

#include "built.h"

enum { PEAK_CHAINS = 12 };

/* Does `rounds` FMAs in each lane of each chain. The result only keeps them from being dropped. */
typedef double peak_fn(long rounds);

/* Matrices [from, to) of a batch: whole vectors only. */
typedef void cpu_matmul_fn(int n, size_t stride, size_t from, size_t to, const double *a,
                           const double *b, double *c);

/* The stages on the way to the tuned matmul, and a copy of a's entries [from, to), which are whole
 * cache lines. */
enum { LOOPS_PLAIN, LOOPS_REORDERED, LOOPS_SIMD, LOOPS_COPY, LOOPS_COUNT };

#define DECLARED(isa, flags, features)                                                             \
    peak_fn bench_peak_##isa##_double, bench_peak_##isa##_single;                                  \
    cpu_matmul_fn bench_matmul_##isa;                                                              \
    extern cpu_matmul_fn *const bench_loops_##isa[LOOPS_COUNT];

EACH_ISA(DECLARED)
