/* Square systems that are a little larger than a Jacobian, and may be close to singular. */
#pragma once

#include <stdbool.h>

#include "kernels/job.h"

enum { MOST_DENSE = MAX_MATRIX_DIM + 4 };

static inline double dense_dot(int n, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Replaces b by the solution of a x = b, whatever the scales of the rows. False if that is not
 * finite. */
bool dense_solve(int n, const double *a, double *b);

/* The unit vector that a shrinks most, by inverse iteration. */
bool dense_null_vector(int n, const double *a, double *x);

double dense_determinant(int n, const double *a);

/* n - 1 orthonormal columns at right angles to the vector. */
void dense_complement(int n, const double *vector, double *basis);
