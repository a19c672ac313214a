#include "model/masses.h"

#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "expr/functions.h"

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

static expression mixed(graph *g, expression a, expression x, expression b, expression y) {
    const expression first = x == ZERO ? ZERO : graph_multiply(g, a, x),
                     second = y == ZERO ? ZERO : graph_multiply(g, b, y);
    return first != ZERO && second != ZERO && cancels(g, first, graph_negate(g, second))
               ? ZERO
               : graph_add(g, first, second);
}

static void turn(graph *g, expression cosine, expression sine, expression *upper,
                 expression *lower) {
    const expression turned = mixed(g, cosine, *upper, sine, *lower);
    *lower = mixed(g, cosine, *lower, graph_negate(g, sine), *upper), *upper = turned;
}

/* The same by a rotation of Givens, which is sound whichever of the two entries is small. */
static void rotate(graph *g, mass_system *m, int k, int row) {
    const expression a = m->masses[k][k], b = m->masses[row][k], square = graph_multiply(g, a, a);
    const expression length =
        graph_call(g, FUNCTION_SQRT, graph_add(g, square, graph_multiply(g, b, b)));
    const expression cosine = graph_divide(g, a, length), sine = graph_divide(g, b, length);
    m->masses[k][k] = length;
    for (int j = k + 1; j < m->count; j++)
        turn(g, cosine, sine, &m->masses[k][j], &m->masses[row][j]);
    turn(g, cosine, sine, &m->forces[k], &m->forces[row]);
}

/* A matrix of masses is symmetric and positive definite, and so needs no pivoting. Rotations would
 * make the code of a large one several times as long. */
static bool is_large_and_symmetric(const graph *g, const mass_system *m) {
    int couplings = 0;
    for (int i = 0; i < m->count; i++)
        for (int k = 0; k <= i; k++) {
            const expression own = m->masses[i][k], mirror = m->masses[k][i];
            if (i == k ? own == ZERO : own != mirror && !cancels(g, own, mirror))
                return false;
            couplings += k < i && own != ZERO;
        }
    return couplings > 1;
}

static bool stands_alone(const mass_system *m, int k) {
    int j = k + 1;
    while (j < m->count && m->masses[k][j] == ZERO)
        j++;
    return j == m->count;
}

int masses_solve(graph *g, mass_system *m) {
    const bool symmetric = is_large_and_symmetric(g, m);
    for (int k = 0; k < m->count && !g->full; k++) {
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
                (symmetric || stands_alone(m, k) ? eliminate : rotate)(g, m, k, row);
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
