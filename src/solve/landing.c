#include "solve/landing.h"

#include "analysis/matrix.h"
#include "analysis/stability.h"

#define SAME_STATE 1e-12
#define REPELS 1.01

static bool is_at(const model *m, const double *a, const double *b) {
    double apart[MAX_MATRIX_DIM];
    for (int i = 0; i < m->dimension; i++)
        apart[i] = a[i] - b[i];
    model_wrap(m, apart);
    return matrix_norm(m->dimension, apart) <= SAME_STATE * matrix_norm(m->dimension, a);
}

/* A saddle can be reached along a line that the map keeps, such as an axis. It counts only if it
 * shifts the digits. */
bool landing_is_unnatural(const run_spec *r, const point *p, const double *state, int period) {
    const model *m = r->model;
    const int n = m->dimension;
    double monodromy[MAX_ENTRIES], jacobian[MAX_ENTRIES], next[MAX_MATRIX_DIM];
    multiplier_list found;
    point at;
    int exponent = 0;
    if (n > MAX_MATRIX_DIM || m->drifts || r->trusted)
        return false;
    point_copy(m, &at, p);
    point_start_at(&at, m, state);
    matrix_identity(n, monodromy);
    for (int k = 0; k < period; k++) {
        if (is_at(m, at.start, p->start))
            return false;
        model_jacobian(m, &at, jacobian, next);
        matrix_multiply(n, n, jacobian, monodromy, monodromy);
        point_start_at(&at, m, next);
    }
    stability_of_cycle(n, monodromy, NAN, &found);
    const double least =
        matrix_norm(2, (const double[]){found.real[n - 1], found.imaginary[n - 1]});
    const bool shifts =
        found.imaginary[0] == 0 && frexp(fabs(*found.real), &exponent) == 0.5 && exponent > 1;
    return least > REPELS || shifts;
}
