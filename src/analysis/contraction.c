/* For the Jacobian M at the fixed point and any q between its spectral radius and 1, the sum
 *
 *     P = sum_k (M^k / q^k)' (M^k / q^k)
 *
 * gives a norm |x| = sqrt(x' P x) in which M shrinks every vector by q. The map then draws in the
 * whole ball through the start, if its Jacobian there differs from M by less than 1 - q. The start
 * is one sample of that difference, so it must pass with a wide margin. */
#include "analysis/contraction.h"

#include <math.h>

#define MARGIN 48
#define SMALL_TERM 0.03

enum { MOST_DOUBLINGS = 40 };

/* a' p a */
static void congruence(int n, const double *a, const double *p, double *out) {
    double transposed[MAX_ENTRIES];
    matrix_transpose(n, a, transposed);
    matrix_multiply(n, n, p, a, out);
    matrix_multiply(n, n, transposed, out, out);
}

static bool adapted_norm(const approach *a, double q, double *p) {
    const int n = a->dimension;
    double power[MAX_ENTRIES], more[MAX_ENTRIES];
    for (int e = 0; e < n * n; e++)
        power[e] = a->jacobian[e] / q;
    matrix_identity(n, p);
    for (int round = 0; round < MOST_DOUBLINGS; round++) {
        if (matrix_norm(n * n, power) < SMALL_TERM)
            return true;
        congruence(n, power, p, more);
        for (int e = 0; e < n * n; e++)
            p[e] += more[e];
        matrix_multiply(n, n, power, power, power);
    }
    return false;
}

static double length_in(int n, const double *p, const double *x) {
    double px[MAX_MATRIX_DIM], sum = 0;
    matrix_multiply(n, 1, p, x, px);
    for (int i = 0; i < n; i++)
        sum += x[i] * px[i];
    return sqrt(sum);
}

bool approach_contracts(const approach *a) {
    const int n = a->dimension;
    const double q = a->radius + (1 - a->radius) / 4, allowed = (1 - q) / MARGIN;
    double p[MAX_ENTRIES], change[MAX_ENTRIES], square[MAX_ENTRIES], bend[MAX_MATRIX_DIM],
        trace = 0;
    if (!adapted_norm(a, q, p))
        return false;
    for (int e = 0; e < n * n; e++)
        change[e] = a->start_jacobian[e] - a->jacobian[e];
    congruence(n, change, p, square);
    if (!matrix_solve(n, n, p, square))
        return false;
    matrix_multiply(n, 1, a->jacobian, a->start, bend);
    for (int i = 0; i < n; i++)
        trace += square[i * n + i], bend[i] -= a->image[i];
    return trace <= allowed * allowed &&
           length_in(n, p, bend) <= allowed * length_in(n, p, a->start);
}
