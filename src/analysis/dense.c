#include "analysis/dense.h"

#include <math.h>
#include <stddef.h>

#define LEAST_PIVOT 0x1p-70 /* of its row: stands in for 0, where a null vector is sought */

enum { INVERSE_ITERATIONS = 3 };

/* P D a = L U, where D brings each row's largest entry to 1. */
typedef struct {
    int n;
    double lu[MOST_DENSE][MOST_DENSE], scale[MOST_DENSE];
    int row[MOST_DENSE];
    double sign;
} factors;

static void take_rows(factors *f, int n, const double *a) {
    f->n = n, f->sign = 1;
    for (int i = 0; i < n; i++, a += n) {
        double largest = 0;
        for (int j = 0; j < n; j++)
            largest = fabs(a[j]) > largest ? fabs(a[j]) : largest;
        f->scale[i] = largest > 0 ? largest : 1, f->row[i] = i;
        for (int j = 0; j < n; j++)
            f->lu[i][j] = a[j] / f->scale[i];
    }
}

static void factorise(factors *f, double least_pivot) {
    for (int k = 0; k < f->n; k++) {
        int best = k;
        for (int i = k + 1; i < f->n; i++)
            best = fabs(f->lu[f->row[i]][k]) > fabs(f->lu[f->row[best]][k]) ? i : best;
        const int chosen = f->row[best];
        f->row[best] = f->row[k], f->row[k] = chosen, f->sign *= best == k ? 1 : -1;
        double *pivot = f->lu[chosen];
        pivot[k] = fabs(pivot[k]) < least_pivot ? least_pivot : pivot[k];
        for (int i = k + 1; i < f->n && pivot[k] != 0; i++) {
            double *own = f->lu[f->row[i]];
            own[k] /= pivot[k];
            for (int j = k + 1; j < f->n; j++)
                own[j] -= own[k] * pivot[j];
        }
    }
}

static bool substitute(const factors *f, double *b) {
    double x[MOST_DENSE] = {0};
    for (int i = 0; i < f->n; i++)
        x[i] = b[f->row[i]] / f->scale[f->row[i]] - dense_dot(i, f->lu[f->row[i]], x);
    for (int i = f->n - 1; i >= 0; i--) {
        const double *own = f->lu[f->row[i]];
        b[i] = (x[i] - dense_dot(f->n - 1 - i, own + i + 1, b + i + 1)) / own[i];
    }
    return isfinite(dense_dot(f->n, b, b));
}

bool dense_solve(int n, const double *a, double *b) {
    factors f;
    take_rows(&f, n, a);
    factorise(&f, 0);
    return substitute(&f, b);
}

/* Each round solves with the transpose first, so a repeated eigenvalue does no harm. */
bool dense_null_vector(int n, const double *a, double *x) {
    double transposed[MOST_DENSE * MOST_DENSE];
    factors both[2];
    for (int e = 0; e < n * n; e++)
        transposed[e] = a[e % n * n + e / n];
    take_rows(&both[0], n, transposed), take_rows(&both[1], n, a);
    factorise(&both[0], LEAST_PIVOT), factorise(&both[1], LEAST_PIVOT);
    for (int i = 0; i < n; i++)
        x[i] = 1 / (i + 1.618);
    for (int round = 0; round < 2 * INVERSE_ITERATIONS; round++) {
        factors *f = &both[round % 2];
        if (!substitute(f, x))
            return false;
        const double length = sqrt(dense_dot(n, x, x));
        for (int i = 0; i < n; i++)
            x[i] /= length;
    }
    return true;
}

double dense_determinant(int n, const double *a) {
    factors f;
    take_rows(&f, n, a);
    factorise(&f, 0);
    double product = f.sign;
    for (int i = 0; i < n; i++)
        product *= f.lu[f.row[i]][i] * f.scale[i];
    return product;
}

/* The later columns of the reflection that takes the vector onto the first axis. */
void dense_complement(int n, const double *vector, double *basis) {
    const double length = copysign(sqrt(dense_dot(n, vector, vector)), vector[0]);
    const double first = vector[0] + length;
    for (int i = 0; i < n; i++)
        for (int k = 1; k < n; k++)
            basis[i * (n - 1) + k - 1] =
                (i == k) - (i == 0 ? first : vector[i]) * vector[k] / (length * first);
}
