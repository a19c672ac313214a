/* What AVX2 and AVX-512 share. */
#ifndef DUFFING_KERNELS_TARGET_X86_H
#define DUFFING_KERNELS_TARGET_X86_H

#include "kernels/target/vector.h"

typedef unsigned long long long_word __attribute__((vector_size(VECTOR_BYTES)));
typedef long long longs __attribute__((vector_size(VECTOR_BYTES)));
typedef int ints __attribute__((vector_size(VECTOR_BYTES)));
typedef real unaligned_real __attribute__((aligned(sizeof(scalar)), may_alias));

/* GCC takes longer to read immintrin.h than to compile a small model, and so gets its own builtins.
 * Clang's change from release to release. A target need not have STREAM, an aligned store past the
 * caches, and STREAM_FENCE, the wait for all such. */
#if defined(SINGLE)
#define BUILTIN(name, width) __builtin_ia32_##name##ps##width
#define ON_REALS(name) INTRINSIC(name##_ps)
#else
#define BUILTIN(name, width) __builtin_ia32_##name##pd##width
#define ON_REALS(name) INTRINSIC(name##_pd)
#endif
#if defined(__clang__)
#include <immintrin.h>
#define FMA(a, b, c) ((real)ON_REALS(fmadd)(a, b, c))
#define SQRT ON_REALS(sqrt)
#define STREAM ON_REALS(stream)
#define LARGER_INTS(a, b) INTRINSIC(max_epi32)((INTRINSIC_WORD)(a), (INTRINSIC_WORD)(b))
#define MULTIPLY_EVEN(a, b) INTRINSIC(mul_epu32)((INTRINSIC_WORD)(a), (INTRINSIC_WORD)(b))
#endif
#define STREAM_FENCE __builtin_ia32_sfence

FN real broadcast(scalar a) {
    return a - (real){0};
}

/* For words below 2^31. */
FN word larger_word(word a, word b) {
    return (word)LARGER_INTS((ints)a, (ints)b);
}

FN long_word multiply_even(long_word a, unsigned b) {
    return (long_word)MULTIPLY_EVEN((ints)a, (ints)splat_word(b));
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
    return *(const unaligned_real *)from;
}

FN void store(scalar *to, real a) {
    *(unaligned_real *)to = a;
}

#endif
