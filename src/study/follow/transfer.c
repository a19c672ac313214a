#include "study/follow/transfer.h"

#include <string.h>

#include "analysis/dense.h"

typedef struct {
    double normal[MAX_MATRIX_DIM], basis[MAX_ENTRIES];
} plane;

static void plane_at(const solution *s, int node, plane *out) {
    for (int v = 0; v < s->dimension; v++)
        out->normal[v] = s->normals[node % s->nodes * s->dimension + v] / s->size[v];
    dense_complement(s->dimension, out->normal, out->basis);
}

/* Takes changes of a segment's end along the orbit onto the plane, and gives their coordinates. */
static void land(const solution *s, const shot *own, const plane *on, int count, double *changes) {
    const int n = s->dimension;
    double slope[MAX_MATRIX_DIM], change[MAX_MATRIX_DIM];
    for (int v = 0; v < n; v++)
        slope[v] = own->slope[v] / s->size[v];
    for (int c = 0; c < count; c++) {
        for (int v = 0; v < n; v++)
            change[v] = changes[v * count + c];
        const double delay = -dense_dot(n, on->normal, change) / dense_dot(n, on->normal, slope);
        for (int r = 0; r < n - 1; r++) {
            double sum = 0;
            for (int v = 0; v < n; v++)
                sum += on->basis[v * (n - 1) + r] * (change[v] + delay * slope[v]);
            changes[r * count + c] = sum;
        }
    }
}

void transfer_start(int dimension, transfer *out) {
    matrix_identity(dimension, out->matrix);
    memset(out->shift, 0, sizeof out->shift);
}

void transfer_of_segment(const linearisation *l, int variant, int node, transfer *out) {
    const solution *s = l->solution;
    const shot *own = linear_shot(l, variant, 0, node);
    const int n = s->dimension;
    matrix_in_units(n, own->jacobian, s->size, out->matrix);
    memset(out->shift, 0, sizeof out->shift);
    if (l->sides == SIDES)
        linear_difference(l, linear_shot(l, variant, 1, node)->end,
                          linear_shot(l, variant, 2, node)->end, 2 * linear_side_difference(l),
                          out->shift);
    if (transfer_dimension(l) == n)
        return;
    plane from, to;
    plane_at(s, node, &from), plane_at(s, node + 1, &to);
    matrix_multiply(n, n - 1, out->matrix, from.basis, out->matrix);
    land(s, own, &to, n - 1, out->matrix);
    land(s, own, &to, 1, out->shift);
}

void transfer_compose(int dimension, const transfer *first, const transfer *second, transfer *out) {
    double moved[MAX_MATRIX_DIM];
    matrix_multiply(dimension, 1, second->matrix, first->shift, moved);
    for (int r = 0; r < dimension; r++)
        out->shift[r] = moved[r] + second->shift[r];
    matrix_multiply(dimension, dimension, second->matrix, first->matrix, out->matrix);
}

void transfer_lift(const linearisation *l, double *vector) {
    const int n = l->solution->dimension, d = transfer_dimension(l);
    double coordinates[MAX_MATRIX_DIM];
    plane first = {0};
    if (d == n)
        return;
    memcpy(coordinates, vector, (size_t)d * sizeof *vector);
    plane_at(l->solution, 0, &first);
    for (int v = 0; v < n; v++)
        vector[v] = dense_dot(d, first.basis + (ptrdiff_t)v * d, coordinates);
}
