/* Philox4x32-10 (Salmon et al. 2011) with cuRAND's conventions: the key is the seed, and the
 * counter is (block, subsequence). Each member of an ensemble is one subsequence. */
#ifndef DUFFING_KERNELS_MATH_RANDOM_H
#define DUFFING_KERNELS_MATH_RANDOM_H

#include "kernels/math/elementary.h"

#if !defined(TARGET_HAS_PHILOX)
FN void philox(unsigned long seed, word member, unsigned long block, word *out) {
    /* The high half of a long word is left dirty until the end: the products ignore it. */
    word a = splat_word((unsigned)block), b = splat_word((unsigned)(block >> 32));
    word c = member, d = splat_word(0);
    unsigned key0 = (unsigned)seed, key1 = (unsigned)(seed >> 32);
    EACH (round, 10) {
        word next_a = multiply_high(c, 0xcd9e8d57) ^ b ^ key0;
        word next_c = multiply_high(a, 0xd2511f53) ^ d ^ key1;
        b = multiply_low(c, 0xcd9e8d57), d = multiply_low(a, 0xd2511f53);
        a = next_a, c = next_c;
        key0 += 0x9e3779b9, key1 += 0xbb67ae85;
    }
    out[0] = a & 0xffffffff, out[1] = b & 0xffffffff;
    out[2] = c & 0xffffffff, out[3] = d & 0xffffffff;
}
#endif

/* As many random bits as a fraction holds, as the midpoint of their cell in (0, 1). */
FN real uniform(const word *words) {
    word bits = BY_PRECISION(words[0] << 20 | words[1] >> 12, words[0] >> 9);
    return FMA(real_from_word(bits), splat(1 / ALL_WHOLE), splat(0.5 / ALL_WHOLE));
}

/* Two independent standard normals from one block of four words (Box and Muller). */
FN void normal_pair(const word *words, real *normals) {
    real radius = SQRT(portable_log(uniform(words)) * splat(-2)), sine, cosine;
    portable_sincos(uniform(words + 2), &sine, &cosine);
    normals[0] = radius * cosine, normals[1] = radius * sine;
}

#endif
