/* A vector of points in a `real`, for AVX2 and AVX-512. Included by lanes.h. */
#ifndef DUFFING_KERNELS_LANES_VECTOR_H
#define DUFFING_KERNELS_LANES_VECTOR_H

#include <immintrin.h>

#if defined(ISA_AVX512)
enum { LANES = 8, GROUP = LANES };
typedef __m512i intrinsic_word;
#define INTRINSIC(name) _mm512_##name
#else
enum { LANES = 4, GROUP = LANES };
typedef __m256i intrinsic_word;
#define INTRINSIC(name) _mm256_##name
#endif

typedef double real __attribute__((vector_size(8 * LANES)));
typedef unsigned long long word __attribute__((vector_size(8 * LANES)));
typedef long mask __attribute__((vector_size(8 * LANES)));

#define FMA INTRINSIC(fmadd_pd)
#define SQRT INTRINSIC(sqrt_pd)

FN word bits_of(real a) {
    return (word)a;
}

FN real real_of(word w) {
    return (real)w;
}

FN real splat(double a) {
    return INTRINSIC(set1_pd)(a);
}

FN word splat_word(unsigned long long w) {
    return (word){0} + w;
}

FN real choose(mask where, real yes, real no) {
    return (real)(((mask)yes & where) | ((mask)no & ~where));
}

FN int any_lane(mask m) {
    long all = 0;
    EACH (lane, LANES)
        all |= m[lane];
    return all != 0;
}

/* For words below 2^31. */
FN word larger_word(word a, word b) {
    return (word)INTRINSIC(max_epi32)((intrinsic_word)a, (intrinsic_word)b);
}

/* The full product of the low 32 bits of each. */
FN word multiply_low(word a, word b) {
    return (word)INTRINSIC(mul_epu32)((intrinsic_word)a, (intrinsic_word)b);
}

FN real load(const double *from) {
    return INTRINSIC(loadu_pd)(from);
}

FN void store(double *to, real a) {
    INTRINSIC(storeu_pd)(to, a);
}

#endif
