/* NEON, which every aarch64 processor has. */
#ifndef DUFFING_KERNELS_TARGET_NEON_H
#define DUFFING_KERNELS_TARGET_NEON_H

#include <arm_neon.h>

enum { VECTOR_BYTES = 16 };

#include "kernels/target/vector.h"

#if defined(SINGLE)
#define ON_REALS(name) name##_f32
#else
#define ON_REALS(name) name##_f64
#endif

#define FMA(a, b, c) ((real)ON_REALS(vfmaq)(c, a, b))
#define SQRT(a) ((real)ON_REALS(vsqrtq)(a))
#define any_lane(m) (vmaxvq_u32((uint32x4_t)(m)) != 0)

FN real broadcast(scalar a) {
    return ON_REALS(vdupq_n)(a);
}

/* For words below 2^31. */
FN word larger_word(word a, word b) {
    return (word)vmaxq_u32((uint32x4_t)a, (uint32x4_t)b);
}

/* multiply_high gives the upper half of the product of the low 32 bits of each, and multiply_low is
 * right in its low 32 bits. */
#if defined(SINGLE)
FN word multiply_high(word a, unsigned b) {
    return (word)vuzp2q_u32((uint32x4_t)vmull_n_u32(vget_low_u32((uint32x4_t)a), b),
                            (uint32x4_t)vmull_high_n_u32((uint32x4_t)a, b));
}

FN word multiply_low(word a, unsigned b) {
    return a * b;
}
#else
FN word multiply_low(word a, unsigned b) {
    return (word)vmull_n_u32(vmovn_u64((uint64x2_t)a), b);
}

FN word multiply_high(word a, unsigned b) {
    return multiply_low(a, b) >> 32;
}
#endif

FN real load(const stored *from) {
    return ON_REALS(vld1q)(from);
}

FN void store(stored *to, real a) {
    ON_REALS(vst1q)(to, a);
}

#endif
