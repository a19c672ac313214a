/* Keeping growing vectors in range, and measuring how much they have grown.
 * Vectors are only ever scaled by powers of two. That is exact, needs no root, division or
 * logarithm, and leaves the growth as a whole count of doublings plus the vector's own length. */
#ifndef DUFFING_KERNELS_MATH_GROWTH_H
#define DUFFING_KERNELS_MATH_GROWTH_H

#include "kernels/math/elementary.h"
#include "kernels/math/matmul.h"

/* The twin is kept 2^-27, about 1e-8, of the orbit's size away, or 2^-11 in floats. Half of the
 * digits then go to the distance, and the flow is linear to the other half. */
enum { TWIN_BITS = BY_PRECISION(27, 11) };

FN word largest_exponent(int n, const real *vector, int step) {
    word largest = exponent_of(vector[0]);
    EACH (i, n - 1)
        largest = larger_word(largest, exponent_of(vector[(i + 1) * step]));
    return largest;
}

/* The factor that gives the vector's largest entry the exponent `target`. Counts its doublings. */
FN real rescaling(int n, const real *vector, int step, word target, real *doublings) {
    word biased = (target + BIAS - largest_exponent(n, vector, step)) & (2 * BIAS + 1);
    *doublings += splat(BIAS) - real_from_word(biased);
    return from_exponent(biased);
}

/* The natural log of the length that the vector would have without rescaling. */
FN real log_length(int n, const real *vector, int step, real doublings) {
    return FMA(doublings, splat(LN2),
               portable_log(inner(n, vector, step, vector, step)) * splat(0.5));
}

/* QR by modified Gram-Schmidt, in place. The columns come out orthogonal with lengths near 1;
 * column j's log_length then is the sum of ln R_jj over all factorisations so far. */
FN void orthogonalise(int n, int columns, real *basis, real *doublings) {
    EACH_LINE (j, columns) {
        real factor = rescaling(n, basis + j, columns, splat_word(BIAS), doublings + j);
        EACH (i, n)
            basis[i * columns + j] *= factor;
        real square = inner(n, basis + j, columns, basis + j, columns);
        EACH_LINE (later, columns - 1 - j) {
            real *other = basis + j + 1 + later;
            real share = inner(n, basis + j, columns, other, columns) / square;
            EACH (i, n)
                other[i * columns] = FMA(-share, basis[i * columns + j], other[i * columns]);
        }
    }
}

/* Entry (row, column) of a starting basis that favours no axis and no symmetry of an equation:
 * the identity plus quadratic multiples of the golden ratio, taken modulo 1. */
FN double generic_entry(int row, int column) {
    const unsigned index = (unsigned)((row / MAX_MATRIX_DIM * MAX_DIM + column) * MAX_MATRIX_DIM +
                                      row % MAX_MATRIX_DIM + 1);
    return (row == column) + (index * index * 0x9e3779b9U) * 0x1p-32;
}

#endif
