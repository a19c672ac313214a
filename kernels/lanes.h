/* The number types of the kernels. A `real` holds one `scalar` for each of LANES points, and a
 * `word` the bits of each. The includer picks the target (nvcc, ISA_AVX512, ISA_AVX2 or none), and
 * sets SINGLE for floats.
 *
 * Every operation here is exactly rounded by IEEE 754 on every target, and the build forbids the
 * compilers to fuse or reorder any other. That is all it takes to get the same bits everywhere.
 * Constants go through splat(), so that floats are never promoted. */
#ifndef DUFFING_KERNELS_LANES_H
#define DUFFING_KERNELS_LANES_H

#define PRAGMA(text) _Pragma(#text)
#define UNROLL(count) PRAGMA(unroll(count))

#if defined(__CUDACC__)
#define FN static __device__ __forceinline__
#define EACH(i, count) PRAGMA(unroll) for (int i = 0; i < (count); i++)
#else
#define FN static inline __attribute__((always_inline, unused))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is declared here */
#define EACH(i, count) for (int i = 0; i < (count); i++)
#endif

/* An outer loop over a matrix, which is not worth unrolling once that has outgrown the registers.
 */
#if defined(__CUDACC__) && defined(LARGE_MATRICES)
#define EACH_LINE(i, count) PRAGMA(unroll 1) for (int i = 0; i < (count); i++)
#else
#define EACH_LINE EACH
#endif

#if defined(SINGLE)
typedef float scalar;
typedef unsigned scalar_bits;
enum { FRACTION_BITS = 23, BIAS = 127 };
#define BY_PRECISION(in_double, in_single) (in_single)
#else
typedef double scalar;
typedef unsigned long long scalar_bits;
enum { FRACTION_BITS = 52, BIAS = 1023 };
#define BY_PRECISION(in_double, in_single) (in_double)
#endif

#define SIGN_SHIFT (8 * sizeof(scalar) - 1)
#define SIGN_BIT ((scalar_bits)1 << SIGN_SHIFT)
#define FRACTION_MASK (((scalar_bits)1 << FRACTION_BITS) - 1)
#define ALL_WHOLE BY_PRECISION(0x1p52, 0x1p23) /* from here on there are no fractions */

#if defined(ISA_AVX512) || defined(ISA_AVX2)
#include "lanes_vector.h"
#else
#include "lanes_scalar.h"
#endif

FN real magnitude(real a) {
    return real_of(bits_of(a) & ~SIGN_BIT);
}

FN mask both(mask a, mask b) {
    return a & b;
}

/* These two keep `a` if either is NaN. */
FN real larger(real a, real b) {
    return choose(b > a, b, a);
}

FN real smaller(real a, real b) {
    return choose(b < a, b, a);
}

FN real infinite(void) {
    return real_of(splat_word(~SIGN_BIT & ~FRACTION_MASK));
}

FN real not_a_number(void) {
    return real_of(splat_word(~SIGN_BIT));
}

FN mask is_finite(real a) {
    return magnitude(a) < infinite();
}

/* For whole numbers below ALL_WHOLE. */
FN real real_from_word(word w) {
    return real_of(w | bits_of(splat(ALL_WHOLE))) - splat(ALL_WHOLE);
}

/* `block` points at the first of a group's rows: see job.h. */
FN real get(const scalar *block, int row) {
    return load(block + (long long)row * GROUP);
}

FN void put(scalar *block, int row, real value) {
    store(block + (long long)row * GROUP, value);
}

FN void get_rows(const scalar *block, int row, int count, real *values) {
    EACH (i, count)
        values[i] = get(block, row + i);
}

FN void put_rows(scalar *block, int row, int count, const real *values) {
    EACH (i, count)
        put(block, row + i, values[i]);
}

#endif
