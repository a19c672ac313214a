#include "analysis/criticality.h"

#include <math.h>

#define NEUTRAL_MULTIPLIER 1e-8
#define NEUTRAL_EIGENVALUE 1e-12
#define LARGEST_IN_PAIR 100
#define TINY_PRODUCT 1e-200

typedef struct {
    double real, imaginary;
} number;

static number times(number a, number b) {
    return (number){a.real * b.real - a.imaginary * b.imaginary,
                    a.real * b.imaginary + a.imaginary * b.real};
}

static double squared(number a) {
    return a.real * a.real + a.imaginary * a.imaginary;
}

/* Returns whether the factor is the least so far. Many small ones must not cost the sign. */
static bool multiply(number *product, double *nearest, number factor) {
    const double square = squared(factor), size = sqrt(square), length = sqrt(1 + square);
    const double lift = fabs(product->real) + fabs(product->imaginary) < TINY_PRODUCT ? 1e100 : 1;
    const bool least = size < *nearest;
    *product =
        times(*product, (number){factor.real / length * lift, factor.imaginary / length * lift});
    *nearest = least ? size : *nearest;
    return least;
}

/* Beside a huge multiplier the least may be rounding, and their product would be noise about 1. */
static number capped(number a) {
    const double share = fmin(1, LARGEST_IN_PAIR / sqrt(squared(a)));
    return (number){a.real * share, a.imaginary * share};
}

static number pair_factor(number a, number b, bool multipliers) {
    const number product = times(capped(a), capped(b));
    return multipliers ? (number){1 - product.real, -product.imaginary}
                       : (number){a.real + b.real, a.imaginary + b.imaginary};
}

void criticality_find(int count, const multiplier_list *list, double rate, criticality *out) {
    const bool multipliers = rate == 0;
    const double unit = multipliers ? 1 : rate;
    number all[MAX_MATRIX_DIM], products[TEST_COUNT] = {{1, 0}, {1, 0}, {1, 0}};
    *out = (criticality){
        .count = count, .nearest = {INFINITY, INFINITY, INFINITY}, .next_to_fold = INFINITY};
    for (int i = 0; i < count; i++) {
        const number a = all[i] = (number){list->real[i] / unit, list->imaginary[i] / unit};
        out->growth[i] = multipliers ? sqrt(squared(a)) - 1 : a.real;
        out->unstable += out->growth[i] > (multipliers ? NEUTRAL_MULTIPLIER : NEUTRAL_EIGENVALUE);
        const number to_fold = {multipliers - a.real, -a.imaginary};
        out->next_to_fold =
            fmin(out->next_to_fold, fmax(out->nearest[TEST_FOLD], sqrt(squared(to_fold))));
        multiply(&products[TEST_FOLD], &out->nearest[TEST_FOLD], to_fold);
        if (multipliers)
            multiply(&products[TEST_FLIP], &out->nearest[TEST_FLIP],
                     (number){1 + a.real, a.imaginary});
        for (int k = 0; k < i; k++) {
            const number gap = {a.real - all[k].real, a.imaginary - all[k].imaginary};
            if (multiply(&products[TEST_PAIR], &out->nearest[TEST_PAIR],
                         pair_factor(a, all[k], multipliers))) {
                const bool conjugate = a.real == all[k].real && a.imaginary == -all[k].imaginary;
                out->turning = conjugate ? -times(gap, gap).real : -squared(gap);
                out->frequency = fabs(list->imaginary[i]);
            }
        }
    }
    for (test_id id = 0; id < TEST_COUNT; id++)
        out->test[id] = products[id].real;
}
