/* AVX2 with FMA. */
#ifndef DUFFING_KERNELS_TARGET_AVX2_H
#define DUFFING_KERNELS_TARGET_AVX2_H

enum { VECTOR_BYTES = 32 };

#if defined(__clang__)
#define INTRINSIC(name) _mm256_##name
#define INTRINSIC_WORD __m256i
#define any_lane(m) (_mm256_movemask_epi8((__m256i)(m)) != 0)
#else
typedef char bytes __attribute__((vector_size(VECTOR_BYTES)));
#define FMA BUILTIN(vfmadd, 256)
#define SQRT BUILTIN(sqrt, 256)
#define STREAM BUILTIN(movnt, 256)
#define LARGER_INTS __builtin_ia32_pmaxsd256
#define MULTIPLY_EVEN __builtin_ia32_pmuludq256
#define any_lane(m) (__builtin_ia32_pmovmskb256((bytes)(m)) != 0)
#endif

#include "kernels/target/x86.h"

#endif
