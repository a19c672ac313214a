#include "analysis/matrix.h"

#include <math.h>
#include <string.h>

enum { TAYLOR_TERMS = 12, TAYLOR_HALVINGS = 2 };

void matrix_identity(int n, double *a) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            a[i * n + k] = i == k;
}

void matrix_multiply(int n, int columns, const double *a, const double *b, double *c) {
    if (n == PLANAR && columns == PLANAR)
        matrix_multiply_sized(PLANAR, PLANAR, a, b, c);
    else if (n == PLANAR && columns == 1)
        matrix_multiply_sized(PLANAR, 1, a, b, c);
    else
        matrix_multiply_sized(n, columns, a, b, c);
}

void matrix_transpose(int n, const double *a, double *out) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            out[i * n + k] = a[k * n + i];
}

void matrix_in_units(int n, const double *a, const double *unit, double *out) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            out[i * n + k] = a[i * n + k] * (unit[k] / unit[i]);
}

static void swap_rows(int columns, double *a, int one, int other) {
    for (int j = 0; j < columns; j++) {
        const double kept = a[one * columns + j];
        a[one * columns + j] = a[other * columns + j], a[other * columns + j] = kept;
    }
}

static void subtract_row(int columns, double *a, int row, double share, int other) {
    for (int j = 0; j < columns; j++)
        a[row * columns + j] -= share * a[other * columns + j];
}

/* By Gauss-Jordan elimination, with the largest pivot of each column. */
SIZED bool solve(int n, int columns, const double *a, double *b) {
    double left[MAX_ENTRIES];
    memcpy(left, a, (size_t)(n * n) * sizeof *left);
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            pivot = fabs(left[i * n + k]) > fabs(left[pivot * n + k]) ? i : pivot;
        swap_rows(n, left, k, pivot);
        swap_rows(columns, b, k, pivot);
        for (int i = 0; i < n; i++) {
            const double share = i == k ? 0 : left[i * n + k] / left[k * n + k];
            subtract_row(n, left, i, share, k);
            subtract_row(columns, b, i, share, k);
        }
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < columns; j++)
            b[i * columns + j] /= left[i * n + i];
    return isfinite(matrix_norm(n * columns, b));
}

bool matrix_solve(int n, int columns, const double *a, double *b) {
    if (n == PLANAR && columns == PLANAR)
        return solve(PLANAR, PLANAR, a, b);
    return n == PLANAR && columns == 1 ? solve(PLANAR, 1, a, b) : solve(n, columns, a, b);
}

double matrix_norm(int count, const double *entries) {
    double sum = 0;
    for (int e = 0; e < count; e++)
        sum += entries[e] * entries[e];
    return sqrt(sum);
}

SIZED void power(int n, const double *a, long long exponent, double *out) {
    double square[MAX_ENTRIES];
    memcpy(square, a, (size_t)(n * n) * sizeof *square);
    matrix_identity(n, out);
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            matrix_multiply_sized(n, n, square, out, out);
        matrix_multiply_sized(n, n, square, square, square);
    }
}

void matrix_power(int n, const double *a, long long exponent, double *out) {
    if (n == PLANAR)
        power(PLANAR, a, exponent, out);
    else
        power(n, a, exponent, out);
}

int matrix_exponential(int n, const double *a, double time, double *out) {
    int squarings = 0;
    frexp(matrix_norm(n * n, a) * time, &squarings);
    squarings = squarings + TAYLOR_HALVINGS > 0 ? squarings + TAYLOR_HALVINGS : 0;
    matrix_identity(n, out);
    for (int term = TAYLOR_TERMS; term > 0; term--) {
        const double factor = ldexp(time, -squarings) / term;
        matrix_multiply(n, n, a, out, out);
        for (int e = 0; e < n * n; e++)
            out[e] = out[e] * factor + (e % (n + 1) == 0);
    }
    return squarings;
}
