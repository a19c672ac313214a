/* The inverse of a small matrix, a lane apiece. */
#ifndef DUFFING_KERNELS_MATH_INVERSE_H
#define DUFFING_KERNELS_MATH_INVERSE_H

#include "kernels/math/matmul.h"

FN void swap_where(mask where, real *a, real *b) {
    real kept = *a;
    *a = choose(where, *b, kept), *b = choose(where, kept, *b);
}

/* By Gauss-Jordan elimination, which uses `a` up. The pivot is the entry that is largest once its
 * row is multiplied by `weight`, so that the units of the rows do not matter. */
FN void invert(int n, real *a, real *weight, real *inverse) {
    set_identity(n, inverse);
    EACH_LINE (k, n) {
        EACH_LINE (below, n - 1 - k) {
            const int row = k + 1 + below;
            mask better =
                magnitude(a[row * n + k]) * weight[row] > magnitude(a[k * n + k]) * weight[k];
            swap_where(better, &weight[k], &weight[row]);
            EACH (i, n) {
                swap_where(better, &a[k * n + i], &a[row * n + i]);
                swap_where(better, &inverse[k * n + i], &inverse[row * n + i]);
            }
        }
        real reciprocal = splat(1) / a[k * n + k];
        EACH (i, n)
            a[k * n + i] *= reciprocal, inverse[k * n + i] *= reciprocal;
        EACH_LINE (row, n) {
            real share = -a[row * n + k];
            EACH (i, row == k ? 0 : n) {
                a[row * n + i] = FMA(share, a[k * n + i], a[row * n + i]);
                inverse[row * n + i] = FMA(share, inverse[k * n + i], inverse[row * n + i]);
            }
        }
    }
}

#endif
