/* The benchmark's own kernels, on the GPU that has been opened. All times are between device
 * events. A build without nvcc has gpu_absent.c behind the same interface. */
#pragma once

#include "bench/matrices.h"
#include "bench/sweep.h"

/* Nothing but FMAs, in proportion to `rounds`. */
bool gpu_spin(int precision, long rounds, double *instructions, double *seconds, failure *why);

bool gpu_textbook(const sweep *s, answer *answers, double *seconds, failure *why);

/* As cpu_multiply, on matrices in the host's memory. */
bool gpu_multiply(int n, size_t count, const double *a, const double *b, double *c, failure *why);

bool gpu_matrices_open(const bench *b, matrices *m, failure *why);
