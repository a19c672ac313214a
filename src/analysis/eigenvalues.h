/* The eigenvalues of a small real matrix. */
#pragma once

#include <stdbool.h>

/* Of the n x n matrix, by rows, for n up to MAX_DIM. In no order, but a complex pair is adjacent,
 * with the positive imaginary part first and exactly conjugate; a real one has an imaginary part of
 * exactly 0. False if an entry is not finite or the iteration does not converge. */
bool eigenvalues(int n, const double *matrix, double *real_parts, double *imaginary_parts);
