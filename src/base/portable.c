#include "base/portable.h"

#include "kernels/math/random.h"

/* A plain x86 build calls the C library for each FMA, which takes most of these functions' time. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__FMA__) && !defined(__clang__)
#define WITH_OWN_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_OWN_FMA
#endif

static inline __attribute__((always_inline)) double log_of(double x) {
    return x < 0x1p-1022 ? portable_log(x * 0x1p64) - 64 * LN2 : portable_log(x);
}

WITH_OWN_FMA double same_log(double x) {
    return log_of(x);
}

WITH_OWN_FMA void same_logs(int count, double *x) {
    for (int i = 0; i < count; i++)
        x[i] = x[i] > 0 ? log_of(x[i]) : -INFINITY;
}

WITH_OWN_FMA double same_exp(double x) {
    if (fabs(x) < 700)
        return portable_exp(x);
    const double half = portable_exp(fmin(fmax(x / 2, -700), 700));
    return half * half;
}

double same_root(double x, int n) {
    return x > 0 && isfinite(x) ? same_exp(same_log(x) / n) : x;
}

void same_sincos(double turns, double *sine, double *cosine) {
    portable_sincos(turns - round(turns), sine, cosine);
}

void same_philox(uint64_t seed, uint32_t member, uint64_t block, uint32_t words[4]) {
    word wide[4];
    philox(seed, member, block, wide);
    EACH (i, 4)
        words[i] = (uint32_t)wide[i];
}

void same_normals(const uint32_t words[4], double normals[2]) {
    const word wide[4] = {words[0], words[1], words[2], words[3]};
    normal_pair(wide, normals);
}
