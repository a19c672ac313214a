#include "solve/kink.h"

#include <math.h>

#include "analysis/stability.h"

#define BESIDE 1e-10
#define BESIDE_IN_FLOATS 1e-5
#define JUMP 1000 /* times that: more than a smooth Jacobian changes by */

bool kink_find(const run_spec *r, const point *p, const double *state, const double *size,
               kink *out) {
    const model *m = r->model;
    const int n = m->dimension;
    const double beside = r->precision == PRECISION_SINGLE ? BESIDE_IN_FLOATS : BESIDE;
    for (int i = 0; i < n && m->has_kinks; i++) {
        point at;
        point_copy(m, &at, p);
        double rates[MAX_DIM], jump[MAX_DIM * MAX_DIM];
        for (int side = 0; side < 2; side++) {
            point_start_at(&at, m, state);
            at.start[i] += (2 * side - 1) * beside * size[i];
            model_jacobian(m, &at, out->sides[side], rates);
            matrix_in_units(n, out->sides[side], size, out->sides[side]);
        }
        for (int e = 0; e < n * n; e++)
            jump[e] = out->sides[1][e] - out->sides[0][e];
        if (!(matrix_norm(n * n, jump) <= JUMP * beside * matrix_norm(n * n, out->sides[0])))
            return true;
    }
    return false;
}

double kink_spread(const kink *k, int dimension) {
    multiplier_list found[2];
    for (int side = 0; side < 2; side++)
        stability_of_equilibrium(dimension, k->sides[side], &found[side]);
    return fabs(found[1].real[0] - found[0].real[0]);
}
