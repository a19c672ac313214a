/* AVX-512, with its DQ instructions. */
#ifndef DUFFING_KERNELS_TARGET_AVX512_H
#define DUFFING_KERNELS_TARGET_AVX512_H

enum { VECTOR_BYTES = 64 };

#if defined(__clang__)
#define INTRINSIC(name) _mm512_##name
#define INTRINSIC_WORD __m512i
#define any_lane(m) (_mm512_movepi32_mask((__m512i)(m)) != 0)
#else
enum { CURRENT_ROUNDING = 4, EVERY_INT = 0xffff, EVERY_LONG = 0xff };
#define FMA(a, b, c)                                                                               \
    BUILTIN(vfmadd, 512_mask)(a, b, c, BY_PRECISION(EVERY_LONG, -1), CURRENT_ROUNDING)
#define SQRT(a) BUILTIN(sqrt, 512_mask)(a, (real){0}, -1, CURRENT_ROUNDING)
#define STREAM BUILTIN(movnt, 512)
#define LARGER_INTS(a, b) __builtin_ia32_pmaxsd512_mask(a, b, a, EVERY_INT)
#define MULTIPLY_EVEN(a, b) __builtin_ia32_pmuludq512_mask(a, b, (longs){0}, EVERY_LONG)
#define any_lane(m) (__builtin_ia32_cvtd2mask512((ints)(m)) != 0)
#endif

#include "kernels/target/x86.h"

#endif
