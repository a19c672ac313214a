/* A vector of points in a `real`, as far as the compilers' own vector types go. The includer
 * defines VECTOR_BYTES, and adds what needs intrinsics: see x86.h. */
#ifndef DUFFING_KERNELS_TARGET_VECTOR_H
#define DUFFING_KERNELS_TARGET_VECTOR_H

#include "kernels/target/c.h"

enum { LANES = VECTOR_BYTES / sizeof(scalar), GROUP = LANES };

typedef scalar real __attribute__((vector_size(VECTOR_BYTES)));
typedef scalar_bits word __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((real){0} < (real){0}) mask;

#define LANE(value, lane) (value)[lane]

FN word bits_of(real a) {
    return (word)a;
}

FN real real_of(word w) {
    return (real)w;
}

FN real broadcast(scalar a);

FN real splat(double a) {
    return broadcast((scalar)a);
}

FN word splat_word(scalar_bits w) {
    return (word){0} + w;
}

FN real choose(mask where, real yes, real no) {
    return (real)(((mask)yes & where) | ((mask)no & ~where));
}

#endif
