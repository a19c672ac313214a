/* The kernels' elementary functions for the host. Whatever feeds a result must use these, since
 * the C library's differ between platforms in the last bit. */
#pragma once

#include <stdint.h>

#define FULL_TURN 6.283185307179586476925
#define LOG_OF_2 0.6931471805599453

double same_log(double x);
double same_exp(double x);

/* Replaces each by its log, or a 0 by -infinity. Side by side they take less time. */
void same_logs(int count, double *x);

static inline double cube(double x) {
    return x * x * x;
}

/* x^(1/n) for x >= 0. */
double same_root(double x, int n);

/* Of the angle 2 pi `turns`. */
void same_sincos(double turns, double *sine, double *cosine);

void same_philox(uint64_t seed, uint32_t member, uint64_t block, uint32_t words[4]);
void same_normals(const uint32_t words[4], double normals[2]);
