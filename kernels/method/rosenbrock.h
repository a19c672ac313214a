/* Rodas5P, an L-stable Rosenbrock method of order 5 with an estimate of order 4 (Steinebach, BIT
 * 63, 2023). With the exact Jacobian J at the step's start,
 *
 *     (1 / (gamma h) - J) k_s = f(t + c_s h, y + sum_r a_sr k_r) + sum_r g_sr k_r / h + d_s h df/dt
 *
 * Each of the last three stages corrects the state at t + h, and the last correction is the error.
 */
#ifndef DUFFING_KERNELS_METHOD_ROSENBROCK_H
#define DUFFING_KERNELS_METHOD_ROSENBROCK_H

#include "kernels/math/elementary.h"
#include "kernels/math/inverse.h"
#include "kernels/method/embedded.h"

enum { STAGES = 8, FREE_STAGES = 6, ESTIMATES = 1, ERROR_POWER = 5, FOR_STIFF = 1 };

#define GAMMA 0.21193756319429014

typedef int method_notes; /* it leaves none */

typedef struct {
    real y[DIM], error[ESTIMATES][DIM];
} arrival;

/* Of 1 / (gamma h) - J. */
FN void invert_step(const equation *e, const departure *from, real per_h, real *inverse) {
    real matrix[DIM * DIM], weight[DIM], axis[DIM], column[DIM];
    force_set force;
    force_at(e, from->t, force);
    EACH_LINE (k, DIM) {
        set_axis(k, splat(1), axis);
        tangent_at(e, force, from->y, axis, column);
        EACH (i, DIM)
            matrix[i * DIM + k] = i == k ? FMA(per_h, splat(1 / GAMMA), -column[i]) : -column[i];
        weight[k] = from_exponent(2 * BIAS - exponent_of(from->size[k]));
    }
    invert(DIM, matrix, weight, inverse);
}

/* h df/dt, by a one-sided difference of the second order within the step. */
FN void drift_in_time(const equation *e, const departure *from, real *drift) {
    real near[DIM], far[DIM];
    real gap = larger(from->h * splat(0x1p-12), from->t * splat(0x1p-52));
    gap = (from->t + gap) - from->t;
    slope_at(e, from->t + gap, from->y, near);
    slope_at(e, from->t + gap + gap, from->y, far);
    EACH (i, DIM)
        drift[i] = FMA(near[i] - from->slope[i], splat(2), (from->slope[i] - far[i]) * splat(0.5)) *
                   (from->h / gap);
}

LONG_FN void method_step(const equation *e, const departure *from, const method_notes *notes,
                         arrival *to) {
    TABLE_OF double c[STAGES] = {
        0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716, 0.4288403609558664, 1, 1, 1};
    TABLE_OF double d[STAGES] = {GAMMA, -0.42387512638858027, -0.3384627126235924,
                                 1.8046452872882734, 2.325825639765069};
    TABLE_OF double a[STAGES][STAGES] = {
        {0},
        {3},
        {2.849394379747939, 0.45842242204463923},
        {-6.954028509809101, 2.489845061869568, -10.358996098473584},
        {2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641},
        {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256,
         0.030198172008377946}};
    TABLE_OF double g[STAGES][STAGES] = {
        {0},
        {-14.155112264123755},
        {-17.97296035885952, -2.859693295451294},
        {147.12150275711716, -1.41221402718213, 71.68940251302358},
        {165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306},
        {24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125,
         -0.6610691825249471},
        {30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783,
         -19.097331116725623, -28.087943162872662},
        {37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047,
         -40.06618937091002, -54.66780262877968, -9.48861652309627}};
    real per_h = splat(1) / from->h, inverse[DIM * DIM], drift[DIM], k[STAGES][DIM], at[DIM];
    (void)notes;
    invert_step(e, from, per_h, inverse);
    drift_in_time(e, from, drift);
    EACH_STAGE (s, STAGES) {
        real right[DIM];
        EACH (i, DIM) {
            at[i] = s < FREE_STAGES ? from->y[i] + weigh(a[s], s, k, i) : at[i] + k[s - 1][i];
            right[i] = from->slope[i];
        }
        if (s > 0)
            slope_at(e, FMA(splat(c[s]), from->h, from->t), at, right);
        EACH (i, DIM) {
            right[i] = FMA(weigh(g[s], s, k, i), per_h, right[i]);
            if (FORCES > 0 && d[s] != 0)
                right[i] = FMA(splat(d[s]), drift[i], right[i]);
        }
        EACH (i, DIM)
            k[s][i] = inner(DIM, inverse + i * DIM, 1, right, 1);
    }
    EACH (i, DIM)
        to->y[i] = at[i] + k[STAGES - 1][i], to->error[0][i] = k[STAGES - 1][i];
}

/* The exact derivative of a step would need that of the Jacobian, so this takes the same step from
 * a start close by. */
FN void change_by_difference(const equation *e, departure *moved, const method_notes *notes,
                             const arrival *to, real scale, arrival *change) {
    slope_at(e, moved->t, moved->y, moved->slope);
    method_step(e, moved, notes, change);
    EACH (i, DIM) {
        change->y[i] = (change->y[i] - to->y[i]) * scale;
        change->error[0][i] = (change->error[0][i] - to->error[0][i]) * scale;
    }
}

/* These two are as in dop853.h. */
FN void method_change(const equation *e, const departure *from, const method_notes *notes,
                      const arrival *to, int variable, arrival *change) {
    departure moved = *from;
    real scale = splat(0);
    EACH (i, DIM) {
        real size = larger(from->size[i], magnitude(to->y[i])); /* as it may shoot up from 0 */
        moved.y[i] += i == variable ? size * splat(0x1p-26) : splat(0);
        scale = i == variable ? from->size[i] / (moved.y[i] - from->y[i]) : scale;
    }
    change_by_difference(e, &moved, notes, to, scale, change);
}

FN void method_change_along(const equation *e, const departure *from, const method_notes *notes,
                            const arrival *to, const real *dy, arrival *change) {
    departure moved = *from;
    EACH (i, DIM)
        moved.y[i] = FMA(dy[i], splat(0x1p-26), moved.y[i]);
    change_by_difference(e, &moved, notes, to, splat(0x1p26), change);
}

/* An integral along the step is by Lobatto's rule, whose inner nodes take steps of their own. */
enum { SURVEY_NODES = 4 };

FN double survey_time(int node) {
    return node % 3 == 0 ? node / 3.0 : 0.5 + (node - 1.5) * 0.4472135954999579;
}

FN double survey_weight(int node) {
    return node % 3 == 0 ? 1.0 / 12 : 5.0 / 12;
}

FN void survey_state(const equation *e, const departure *from, const method_notes *notes,
                     const arrival *to, int node, real *y) {
    departure part = *from;
    arrival inner;
    part.h = from->h * splat(survey_time(node));
    if (node % 3 != 0)
        method_step(e, &part, notes, &inner);
    EACH (i, DIM)
        y[i] = node == 0 ? from->y[i] : node == 3 ? to->y[i] : inner.y[i];
}

FN real method_error(const arrival *a, const real *weight) {
    return weighted_square(a->error[0], weight);
}

#endif
