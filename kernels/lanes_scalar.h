/* One point in a `real`: plain C, and a CUDA thread. Included by lanes.h. */
#ifndef DUFFING_KERNELS_LANES_SCALAR_H
#define DUFFING_KERNELS_LANES_SCALAR_H

typedef double real;
typedef unsigned long long word;
typedef int mask;

#define FMA fma
#define SQRT sqrt

#if defined(__CUDACC__)
enum { LANES = 1, GROUP = 32 };
#else
enum { LANES = 1, GROUP = 1 };
#endif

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

FN real splat(double a) {
    return a;
}

FN word splat_word(unsigned long long w) {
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
    return (unsigned)(a > b ? a : b);
}

/* The full product of the low 32 bits of each. */
FN word multiply_low(word a, word b) {
    return (a & 0xffffffffULL) * (b & 0xffffffffULL);
}

FN real load(const double *from) {
    return *from;
}

FN void store(double *to, real a) {
    *to = a;
}

#endif
