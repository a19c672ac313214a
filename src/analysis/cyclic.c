#include "analysis/cyclic.h"

#include <math.h>
#include <string.h>

/* A row of work has the factors of the node that is being taken out, of the next, of the first, and
 * of c. */
static size_t row_width(int dimension, int columns) {
    return 2 * (size_t)dimension + (size_t)columns;
}

size_t cyclic_room(int nodes, int dimension, int columns) {
    return (size_t)(nodes * dimension) * row_width(dimension, columns);
}

/* Leaves lower[k] at 0. */
static void rotate(double *upper, double *lower, size_t k, size_t width) {
    if (lower[k] == 0)
        return;
    const double length = sqrt(upper[k] * upper[k] + lower[k] * lower[k]);
    const double cosine = upper[k] / length, sine = lower[k] / length;
    for (size_t j = k; length > 0 && j < width; j++) {
        const double above = upper[j];
        upper[j] = cosine * above + sine * lower[j], lower[j] = cosine * lower[j] - sine * above;
    }
}

static void enter_block(const cyclic_system *s, size_t i, double *rows) {
    const size_t d = (size_t)s->dimension, columns = (size_t)s->columns;
    const size_t width = row_width(s->dimension, s->columns);
    memset(rows, 0, d * width * sizeof *rows);
    for (size_t r = 0; r < d; r++) {
        const double *from = s->blocks + (i * d + r) * columns;
        double *row = rows + r * width;
        memcpy(row + (i == 0 ? 2 * d : 0), from, d * sizeof *row);
        memcpy(row + 3 * d, from + d, (columns - d) * sizeof *row);
        row[d + r] = -1;
    }
}

/* From the 2 d rows that hold node i. The first d are then triangular in it. */
static void eliminate(size_t d, size_t width, double *rows) {
    for (double *row = rows; row < rows + d * width; row += width)
        for (size_t k = 0; k < d; k++)
            row[k] = row[d + k], row[d + k] = 0;
    for (size_t k = 0; k < d; k++)
        for (size_t r = k + 1; r < 2 * d; r++)
            rotate(rows + k * width, rows + r * width, k, width);
}

static void substitute(size_t d, size_t columns, const double *rows, const double *next,
                       double *own) {
    for (size_t r = d; r-- > 0;) {
        const double *row = rows + r * (2 * d + columns);
        for (size_t c = 0; c < columns; c++) {
            double sum = row[2 * d + c];
            for (size_t k = 0; k < d; k++)
                sum += row[d + k] * next[k * columns + c] +
                       (k > r ? row[k] * own[k * columns + c] : 0);
            own[r * columns + c] = -sum / row[r];
        }
    }
}

void cyclic_condense(const cyclic_system *s) {
    const size_t m = (size_t)s->nodes, d = (size_t)s->dimension, columns = (size_t)s->columns;
    const size_t width = row_width(s->dimension, s->columns);
    enter_block(s, 0, s->room);
    for (size_t i = 1; i < m; i++) {
        enter_block(s, i, s->room + i * d * width);
        eliminate(d, width, s->room + (i - 1) * d * width);
    }
    for (size_t r = 0; r < d; r++) {
        const double *row = s->room + ((m - 1) * d + r) * width;
        for (size_t c = 0; c < columns; c++) {
            s->closing[r * columns + c] = row[2 * d + c] + (c < d ? row[d + c] : 0);
            s->responses[r * columns + c] = r == c;
        }
    }
    for (size_t i = m - 1; i > 0; i--)
        substitute(d, columns, s->room + (i - 1) * d * width,
                   s->responses + (i + 1) % m * d * columns, s->responses + i * d * columns);
}
