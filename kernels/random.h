/* Philox4x32-10 (Salmon et al. 2011) with cuRAND's conventions: the key is the seed, and the
 * counter is (block, subsequence). Each member of an ensemble is one subsequence. */
#ifndef DUFFING_KERNELS_RANDOM_H
#define DUFFING_KERNELS_RANDOM_H

#include "elementary.h"

#if defined(__CUDACC__)
#include <curand_kernel.h>

FN void philox(unsigned long long seed, word member, unsigned long long block, word *out) {
    const uint4 counter = {(unsigned)block, (unsigned)(block >> 32), (unsigned)member, 0};
    const uint2 key = {(unsigned)seed, (unsigned)(seed >> 32)};
    const uint4 words = curand_Philox4x32_10(counter, key);
    out[0] = words.x, out[1] = words.y, out[2] = words.z, out[3] = words.w;
}
#else
FN void philox(unsigned long long seed, word member, unsigned long long block, word *out) {
    /* The high half of each word is left dirty until the end: multiply_low ignores it. */
    word a = splat_word(block), b = splat_word(block >> 32), c = member, d = splat_word(0);
    unsigned long long key0 = seed, key1 = seed >> 32;
    EACH (round, 10) {
        word left = multiply_low(a, splat_word(0xd2511f53));
        word right = multiply_low(c, splat_word(0xcd9e8d57));
        a = right >> 32 ^ b ^ key0, b = right;
        c = left >> 32 ^ d ^ key1, d = left;
        key0 += 0x9e3779b9, key1 += 0xbb67ae85;
    }
    out[0] = a & 0xffffffff, out[1] = b & 0xffffffff;
    out[2] = c & 0xffffffff, out[3] = d & 0xffffffff;
}
#endif

/* 52 random bits, as the midpoint of their cell in (0, 1). */
FN real uniform(word high, word low) {
    return FMA(real_from_word(high << 20 | low >> 12), splat(0x1p-52), splat(0x1p-53));
}

/* Two independent standard normals from one block of four words (Box and Muller). */
FN void normal_pair(const word *words, real *normals) {
    real radius = SQRT(portable_log(uniform(words[0], words[1])) * -2.0), sine, cosine;
    portable_sincos(uniform(words[2], words[3]), &sine, &cosine);
    normals[0] = radius * cosine, normals[1] = radius * sine;
}

#endif
