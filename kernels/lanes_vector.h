/* A vector of points in a `real`, for AVX2 and AVX-512. Included by lanes.h. */
#ifndef DUFFING_KERNELS_LANES_VECTOR_H
#define DUFFING_KERNELS_LANES_VECTOR_H

#include <immintrin.h>

#if defined(ISA_AVX512)
enum { VECTOR_BYTES = 64 };
typedef __m512i intrinsic_word;
#define INTRINSIC(name) _mm512_##name
#else
enum { VECTOR_BYTES = 32 };
typedef __m256i intrinsic_word;
#define INTRINSIC(name) _mm256_##name
#endif

enum { LANES = VECTOR_BYTES / sizeof(scalar), GROUP = LANES };

typedef scalar real __attribute__((vector_size(VECTOR_BYTES)));
typedef scalar_bits word __attribute__((vector_size(VECTOR_BYTES)));
typedef unsigned long long long_word __attribute__((vector_size(VECTOR_BYTES)));

#if defined(SINGLE)
typedef int mask __attribute__((vector_size(VECTOR_BYTES)));
#define ON_REALS(name) INTRINSIC(name##_ps)
#else
typedef long mask __attribute__((vector_size(VECTOR_BYTES)));
#define ON_REALS(name) INTRINSIC(name##_pd)
#endif

#define FMA ON_REALS(fmadd)
#define SQRT ON_REALS(sqrt)
#define LANE(value, lane) (value)[lane]

FN word bits_of(real a) {
    return (word)a;
}

FN real real_of(word w) {
    return (real)w;
}

FN real broadcast(scalar a) {
    return ON_REALS(set1)(a);
}

FN real splat(double a) {
    return broadcast((scalar)a);
}

FN word splat_word(scalar_bits w) {
    return (word){0} + w;
}

FN real choose(mask where, real yes, real no) {
    return (real)(((mask)yes & where) | ((mask)no & ~where));
}

FN int any_lane(mask m) {
#if defined(ISA_AVX512)
    return _mm512_movepi32_mask((intrinsic_word)m) != 0;
#else
    return _mm256_movemask_epi8((intrinsic_word)m) != 0;
#endif
}

/* For words below 2^31. */
FN word larger_word(word a, word b) {
    return (word)INTRINSIC(max_epi32)((intrinsic_word)a, (intrinsic_word)b);
}

FN long_word multiply_even(long_word a, unsigned b) {
    return (long_word)INTRINSIC(mul_epu32)((intrinsic_word)a, (intrinsic_word)splat_word(b));
}

/* The upper half of the product of the low 32 bits of each. */
FN word multiply_high(word a, unsigned b) {
    long_word high = multiply_even((long_word)a, b) >> 32;
#if defined(SINGLE)
    high |= multiply_even((long_word)a >> 32, b) & 0xffffffff00000000ULL;
#endif
    return (word)high;
}

/* Right in its low 32 bits. */
FN word multiply_low(word a, unsigned b) {
    return BY_PRECISION((word)multiply_even((long_word)a, b), a * b);
}

FN real load(const scalar *from) {
    return ON_REALS(loadu)(from);
}

FN void store(scalar *to, real a) {
    ON_REALS(storeu)(to, a);
}

#endif
