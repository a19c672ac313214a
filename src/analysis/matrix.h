/* Small dense matrices, n x n by rows. The host's LAPACK would not give the same bits everywhere.
 */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "kernels/job.h"

enum { MAX_ENTRIES = MAX_MATRIX_DIM * MAX_MATRIX_DIM };

/* Most forced systems are planar, and a sweep may settle millions of them. So what the host
 * does most for those has a second copy with constant sizes, in which it unrolls. */
enum { PLANAR = 2 };
#define SIZED static inline __attribute__((always_inline))

void matrix_identity(int n, double *a);

/* c = a b, where b and c have `columns`. c may be either of the others. */
void matrix_multiply(int n, int columns, const double *a, const double *b, double *c);

SIZED void matrix_multiply_sized(int n, int columns, const double *a, const double *b, double *c) {
    double product[MAX_ENTRIES];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < columns; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * columns + j];
            product[i * columns + j] = sum;
        }
    memcpy(c, product, (size_t)(n * columns) * sizeof *c);
}

void matrix_transpose(int n, const double *a, double *out);

/* Whether row i is 0 off the diagonal. */
static inline bool matrix_row_is_uncoupled(int n, const double *a, int i) {
    for (int k = 0; k < n; k++)
        if (k != i && a[i * n + k] != 0)
            return false;
    return true;
}

/* The same map, with each variable counted in its `unit`. */
void matrix_in_units(int n, const double *a, const double *unit, double *out);

/* Replaces b by the solution of a x = b. False if that is not finite. */
bool matrix_solve(int n, int columns, const double *a, double *b);

/* Euclid's, of `count` entries; for a matrix that is Frobenius's. */
double matrix_norm(int count, const double *entries);

/* a^exponent, which is free to underflow. */
void matrix_power(int n, const double *a, long long exponent, double *out);

/* exp(a time) is out^(2^squarings), and this returns the latter. */
int matrix_exponential(int n, const double *a, double time, double *out);
