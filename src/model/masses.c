#include "model/masses.h"

#include <math.h>
#include <stdlib.h>

#include "base/portable.h"

#define CANCELLED 1e-12

enum { TRIALS = 4 };

/* Whether a - b is 0 at a few random values of the leaves, as 1 - k / k is. */
static bool cancels(const graph *g, expression a, expression b) {
    expression *order = graph_schedule(g, (expression[]){a, b}, 2);
    double *values = calloc((size_t)g->count, sizeof *values);
    bool same = order && values;
    for (uint32_t trial = 0; same && trial < TRIALS; trial++) {
        for (const expression *e = order; *e != NO_NODE; e++) {
            uint32_t words[4];
            same_philox(0, trial, (uint64_t)*e, words);
            values[*e] = words[0] * 0x1p-32;
        }
        graph_evaluate(g, order, values);
        same = fabs(values[a] - values[b]) <= CANCELLED * fabs(values[a]);
    }
    free(order);
    free(values);
    return same;
}

static void swap(expression *a, expression *b) {
    const expression first = *a;
    *a = *b, *b = first;
}

/* Takes u_k out of a later row. */
static void eliminate(graph *g, mass_system *m, int k, int row) {
    const expression share = graph_divide(g, m->masses[row][k], m->masses[k][k]);
    for (int j = k + 1; j < m->count; j++) {
        expression *own = &m->masses[row][j];
        const expression part =
            m->masses[k][j] == ZERO ? ZERO : graph_multiply(g, share, m->masses[k][j]);
        *own = part != ZERO && cancels(g, *own, part) ? ZERO : graph_subtract(g, *own, part);
    }
    m->forces[row] = graph_subtract(g, m->forces[row], graph_multiply(g, share, m->forces[k]));
}

/* The diagonal serves as pivots, which is sound for a matrix of masses. */
int masses_solve(graph *g, mass_system *m) {
    for (int k = 0; k < m->count; k++) {
        int pivot = k;
        while (pivot < m->count && m->masses[pivot][k] == ZERO)
            pivot++;
        if (pivot == m->count)
            return k;
        for (int j = 0; j < m->count; j++)
            swap(&m->masses[k][j], &m->masses[pivot][j]);
        swap(&m->forces[k], &m->forces[pivot]);
        for (int row = k + 1; row < m->count; row++)
            if (m->masses[row][k] != ZERO)
                eliminate(g, m, k, row);
    }
    for (int k = m->count - 1; k >= 0; k--) {
        for (int j = k + 1; j < m->count; j++)
            if (m->masses[k][j] != ZERO)
                m->forces[k] = graph_subtract(g, m->forces[k],
                                              graph_multiply(g, m->masses[k][j], m->forces[j]));
        m->forces[k] = graph_divide(g, m->forces[k], m->masses[k][k]);
    }
    return -1;
}
