#include "analysis/stability.h"

#include <math.h>

#include "analysis/eigenvalues.h"
#include "analysis/matrix.h"
#include "base/portable.h"

#define RESOLVED 1e-6 /* a multiplier, as a share of the largest */

void stability_unknown(int n, multiplier_list *out) {
    for (int i = 0; i < n; i++)
        out->real[i] = out->imaginary[i] = NAN;
}

static double squared_modulus(double real, double imaginary) {
    return real * real + imaginary * imaginary;
}

static double real_part(double real, double imaginary) {
    (void)imaginary;
    return real;
}

/* By falling `rank`. Equals keep their order, and so pairs stay together. */
static void sort_by(int n, double (*rank)(double, double), multiplier_list *out) {
    double *re = out->real, *im = out->imaginary;
    for (int i = 1; i < n; i++) {
        const double real = re[i], imaginary = im[i];
        int place = i;
        for (; place > 0 && rank(re[place - 1], im[place - 1]) < rank(real, imaginary); place--)
            re[place] = re[place - 1], im[place] = im[place - 1];
        re[place] = real, im[place] = imaginary;
    }
}

static void find_sorted(int n, const double *matrix, double (*rank)(double, double),
                        multiplier_list *out) {
    if (!eigenvalues(n, matrix, out->real, out->imaginary))
        stability_unknown(n, out);
    sort_by(n, rank, out);
}

double stability_modulus(const multiplier_list *list, int k) {
    return matrix_norm(2, (const double[]){list->real[k], list->imaginary[k]});
}

void stability_sort_multipliers(int n, multiplier_list *list) {
    sort_by(n, squared_modulus, list);
}

void stability_of_equilibrium(int n, const double *jacobian, multiplier_list *out) {
    find_sorted(n, jacobian, real_part, out);
}

/* A flow that is smooth keeps its orientation, so the determinant is positive. */
void stability_of_cycle(int n, const double *monodromy, double log_determinant,
                        multiplier_list *out) {
    find_sorted(n, monodromy, squared_modulus, out);
    const double *re = out->real, *im = out->imaginary;
    const double least = RESOLVED * RESOLVED * squared_modulus(re[0], im[0]);
    if (n < 2 || isnan(log_determinant) || !(squared_modulus(re[n - 1], im[n - 1]) < least) ||
        squared_modulus(re[n - 2], im[n - 2]) < least)
        return;
    double others = 1;
    for (int i = 0; i < n - 1; i++)
        others *= im[i] != 0 ? sqrt(squared_modulus(re[i], im[i])) : re[i];
    out->real[n - 1] = same_exp(log_determinant) / others;
}

double kaplan_yorke_dimension(const double *spectrum, int n) {
    double sum = 0;
    for (int k = 0; k < n; k++) {
        if (sum + spectrum[k] < 0)
            return k + sum / -spectrum[k];
        sum += spectrum[k];
    }
    return n;
}
