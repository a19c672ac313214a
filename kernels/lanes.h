/* The number types of the kernels. A `real` holds one double for each of LANES points, and a
 * `word` 64 bits for each. The includer picks the target: nvcc, ISA_AVX512, ISA_AVX2 or none.
 *
 * Every operation here is exactly rounded by IEEE 754 on every target, and the build forbids the
 * compilers to fuse or reorder any other. That is all it takes to get the same bits everywhere. */
#ifndef DUFFING_KERNELS_LANES_H
#define DUFFING_KERNELS_LANES_H

#define PRAGMA(text) _Pragma(#text)

#if defined(__CUDACC__)
#define FN static __device__ __forceinline__
#define EACH(i, count) PRAGMA(unroll) for (int i = 0; i < (count); i++)
#define UNROLL_STEPS PRAGMA(unroll 16)
#else
#include <math.h>
#include <string.h>
#define FN static inline __attribute__((always_inline, unused))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared here */
#define EACH(i, count) for (int i = 0; i < (count); i++)
#define UNROLL_STEPS
#endif

#if defined(ISA_AVX512) || defined(ISA_AVX2)
#include "lanes_vector.h"
#else
#include "lanes_scalar.h"
#endif

FN real magnitude(real a) {
    return real_of(bits_of(a) & 0x7fffffffffffffffULL);
}

/* Keeps `a` if either is NaN. */
FN real larger(real a, real b) {
    return choose(b > a, b, a);
}

FN mask is_finite(real a) {
    return magnitude(a) <= 0x1.fffffffffffffp1023;
}

/* For whole numbers in [0, 2^52). */
FN real real_from_word(word w) {
    return real_of(w | 0x4330000000000000ULL) - 0x1p52;
}

FN word word_from_real(real a) {
    return bits_of(a + 0x1p52) & 0x000fffffffffffffULL;
}

/* `block` points at the first of a group's rows: see job.h. */
FN real get(const double *block, int row) {
    return load(block + (long long)row * GROUP);
}

FN void put(double *block, int row, real value) {
    store(block + (long long)row * GROUP, value);
}

FN void get_rows(const double *block, int row, int count, real *values) {
    EACH (i, count)
        values[i] = get(block, row + i);
}

FN void put_rows(double *block, int row, int count, const real *values) {
    EACH (i, count)
        put(block, row + i, values[i]);
}

#endif
