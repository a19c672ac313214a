/* One point in a `real`: plain C, and a thread of a GPU. */
#ifndef DUFFING_KERNELS_TARGET_ONE_LANE_H
#define DUFFING_KERNELS_TARGET_ONE_LANE_H

typedef scalar real;
typedef scalar_bits word;
typedef int mask;

#if !defined(FMA) /* or else the target has all of these */
#define FMA BY_PRECISION(fma, fmaf)
#define SQRT BY_PRECISION(sqrt, sqrtf)

FN word bits_of(real a) {
    word w;
    memcpy(&w, &a, sizeof w);
    return w;
}

FN real real_of(word w) {
    real a;
    memcpy(&a, &w, sizeof a);
    return a;
}
#endif
#define LANE(value, lane) (value)

enum { LANES = 1 };

FN real splat(double a) {
    return (scalar)a;
}

FN real broadcast(scalar a) {
    return a;
}

FN word splat_word(scalar_bits w) {
    return w;
}

FN real choose(mask where, real yes, real no) {
    return where ? yes : no;
}

FN int any_lane(mask m) {
    return m;
}

/* For words below 2^31. */
FN word larger_word(word a, word b) {
    return (unsigned)a > (unsigned)b ? (unsigned)a : (unsigned)b;
}

/* The upper half of the product of the low 32 bits of each. */
FN word multiply_high(word a, unsigned b) {
    return (word)((unsigned long)(unsigned)a * b >> 32);
}

/* Right in its low 32 bits. */
FN word multiply_low(word a, unsigned b) {
    return a * b;
}

FN real load(const stored *from) {
    return *from;
}

FN void store(stored *to, real a) {
    *to = a;
}

#endif
