/* The batched matrix product: each lane multiplies its own pair of n x n matrices.
 * Every entry is summed from k = 0 up with one rounding a term, in whatever order the entries are
 * visited, so all forms give the same bits. */
#ifndef DUFFING_KERNELS_MATH_MATMUL_H
#define DUFFING_KERNELS_MATH_MATMUL_H

#include "kernels/job.h"
#include "kernels/target/target.h"

FN real inner(int n, const real *a, int a_step, const real *b, int b_step) {
    real sum = a[0] * b[0];
    EACH (k, n - 1)
        sum = FMA(a[(k + 1) * a_step], b[(k + 1) * b_step], sum);
    return sum;
}

/* c = a b, all row-major and in registers. c overlaps neither. */
FN void matmul(int n, const real *a, const real *b, real *c) {
    EACH_LINE (row, n)
        EACH_LINE (column, n)
            c[row * n + column] = inner(n, a + row * n, 1, b + column, n);
}

FN void set_identity(int n, real *m) {
    EACH_LINE (e, n * n)
        m[e] = splat(e % (n + 1) == 0);
}

FN void get_matrix(int n, const stored *block, int row, real *m) {
    EACH_LINE (e, n * n)
        m[e] = get(block, row + e);
}

FN void put_matrix(int n, stored *block, int row, const real *m) {
    EACH_LINE (e, n * n)
        put(block, row + e, m[e]);
}

/* The same product in memory, with element e at [e * stride], for `width` columns of c from
 * `first` on. Those columns of b stay in registers while the rows of a stream past. */
FN void matmul_columns(int n, int first, int width, long stride, const stored *a, const stored *b,
                       stored *c) {
    real right[MAX_MATRIX_DIM * MAX_MATRIX_DIM], left[MAX_MATRIX_DIM];
    EACH (k, n)
        EACH (j, width)
            right[k * width + j] = load(b + (k * n + first + j) * stride);
    for (int row = 0; row < n; row++) {
        EACH (k, n)
            left[k] = load(a + (row * n + k) * stride);
        EACH (j, width)
            store(c + (row * n + first + j) * stride, inner(n, left, 1, right + j, width));
    }
}

#endif
