#include "analysis/frame.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "base/portable.h"

/* Brings entries that lie `stride` apart to a length near 1, exactly. Returns the doublings. */
SIZED double rescale(double *entries, int count, ptrdiff_t stride) {
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fabs(entries[i * stride]) > largest ? fabs(entries[i * stride]) : largest;
    if (largest > 0x1p-64 && largest < 0x1p64)
        return 0;
    int doublings = 0;
    frexp(largest, &doublings);
    for (int i = 0; i < count; i++)
        entries[i * stride] = ldexp(entries[i * stride], -doublings);
    return doublings;
}

SIZED double dot_columns(int n, int columns, const double *basis, int one, int other) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += basis[i * columns + one] * basis[i * columns + other];
    return sum;
}

void powers_start(powers *p, int n, const double *matrix) {
    memcpy(p->squares, matrix, (size_t)(n * n) * sizeof *matrix);
    p->dimension = n, p->known = 1, p->doublings[0] = rescale(p->squares, n * n, 1);
}

void frame_copy(frame *to, const frame *from) {
    to->dimension = from->dimension, to->columns = from->columns;
    memcpy(to->basis, from->basis, (size_t)(to->dimension * to->columns) * sizeof *to->basis);
    memcpy(to->doublings, from->doublings, (size_t)to->columns * sizeof *to->doublings);
}

/* A vector that rounding has wiped out stays 0, and is then never the one that has grown most. */
SIZED void map(int n, int columns, frame *f, const double *matrix) {
    matrix_multiply_sized(n, columns, matrix, f->basis, f->basis);
    for (int k = 0; k < columns; k++) {
        f->doublings[k] += rescale(f->basis + k, n, columns);
        const double square = k + 1 < columns ? dot_columns(n, columns, f->basis, k, k) : 0;
        for (int later = k + 1; square > 0 && later < columns; later++) {
            const double share = dot_columns(n, columns, f->basis, k, later) / square;
            for (int i = 0; i < n; i++)
                f->basis[i * columns + later] -= share * f->basis[i * columns + k];
        }
    }
}

void frame_map(frame *f, const double *matrix) {
    if (f->dimension == PLANAR && f->columns == PLANAR)
        map(PLANAR, PLANAR, f, matrix);
    else
        map(f->dimension, f->columns, f, matrix);
}

void frame_repeat(frame *f, powers *p, long long count) {
    const int n = p->dimension, entries = n * n;
    for (int bit = 0; count > 0; bit++, count /= 2) {
        double *square = p->squares + (ptrdiff_t)bit * entries;
        if (bit == p->known) {
            matrix_multiply(n, n, square - entries, square - entries, square);
            p->doublings[p->known++] = 2 * p->doublings[bit - 1] + rescale(square, entries, 1);
        }
        if (count % 2 == 0)
            continue;
        frame_map(f, square);
        for (int k = 0; k < f->columns; k++)
            f->doublings[k] += p->doublings[bit];
    }
}

double frame_length(const frame *f, int column) {
    const double square = dot_columns(f->dimension, f->columns, f->basis, column, column);
    return square > 0 ? f->doublings[column] * LOG_OF_2 + same_log(square) / 2 : -INFINITY;
}
