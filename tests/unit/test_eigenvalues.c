/* Eigenvalues against closed forms and invariants. */
#include <complex.h>

#include "analysis/eigenvalues.h"
#include "check.h"
#include "kernels/job.h"
#include "uniform.h"

enum { ENTRIES = MAX_DIM * MAX_DIM };

static const double HALF_TURN = 3.14159265358979323846;

/* The tolerances are for up to 16 variables. Rounding grows in proportion to their number. */
static double size_factor(int n) {
    return fmax(1, n / 16.0);
}

/* Also holds the promise about pairs. */
static void solve(int n, const double *matrix, double complex *found) {
    double re[MAX_DIM], im[MAX_DIM];
    assert_true(eigenvalues(n, matrix, re, im));
    for (int i = 0; i < n; i++)
        found[i] = re[i] + im[i] * I;
    for (int i = 0; i < n; i++)
        if (im[i] != 0) {
            assert_true(im[i] > 0 && i + 1 < n && re[i + 1] == re[i] && im[i + 1] == -im[i]);
            i++;
        }
}

/* Each within `tolerance` of its own size. */
static void expect(int n, const double *matrix, const double complex *due, double tolerance) {
    double complex found[MAX_DIM];
    solve(n, matrix, found);
    for (int i = 0; i < n; i++) {
        int nearest = i;
        for (int j = i; j < n; j++)
            if (cabs(found[j] - due[i]) < cabs(found[nearest] - due[i]))
                nearest = j;
        assert_near(cabs(found[nearest] - due[i]), 0, tolerance * cabs(due[i]));
        found[nearest] = found[i];
    }
}

static double determinant(int n, double *a) {
    double product = 1;
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) { /* by Givens rotations, which need no pivots */
            const double angle = atan2(a[i * n + k], a[k * n + k]), c = cos(angle), s = sin(angle);
            for (int j = k; j < n; j++) {
                const double upper = a[k * n + j], lower = a[i * n + j];
                a[k * n + j] = c * upper + s * lower;
                a[i * n + j] = c * lower - s * upper;
            }
        }
        product *= a[k * n + k];
    }
    return product;
}

TEST(one_and_two_variables_keep_a_small_root_at_any_scale) {
    expect(1, (double[]){-3}, (double complex[]){-3}, 0);
    expect(2, (double[]){1, 1, -1, -1}, (double complex[]){0, 0}, 0);
    const double scales[] = {1, 1e-250, 1e250};
    for (int k = 0; k < 3; k++) {
        const double s = scales[k];
        expect(2, (double[]){0, s, -s, -1e12 * s}, (double complex[]){-1e12 * s, -1e-12 * s},
               1e-15);
        expect(2, (double[]){s, 2 * s, -2 * s, s}, (double complex[]){s + 2 * s * I, s - 2 * s * I},
               1e-15);
    }
}

TEST(a_companion_matrix_has_the_roots_of_its_polynomial) {
    /* (x - 1)(x - 2)(x - 3)(x^2 + 1) */
    double a[25] = {6, -12, 12, -11, 6};
    for (int i = 1; i < 5; i++)
        a[i * 5 + i - 1] = 1;
    expect(5, a, (double complex[]){1, 2, 3, I, -I}, 1e-13);
}

TEST(a_cyclic_permutation_has_the_roots_of_unity) {
    for (int n = 1; n <= MAX_DIM; n++) {
        double a[ENTRIES] = {0};
        double complex due[MAX_DIM];
        for (int i = 0; i < n; i++) {
            a[(i + 1) % n * n + i] = 1;
            due[i] = cexp(2 * HALF_TURN * i / n * I);
        }
        expect(n, a, due, 1e-14);
    }
}

TEST(rotation_blocks_are_apart_however_strongly_one_drives_the_other) {
    const double a[] = {3, 1e60, 4, 1e60, 0, 0, 0, 1e-30, -4, 1e60, 3, 1e60, 0, -1e-30, 0, 0};
    expect(4, a, (double complex[]){3 + 4 * I, 3 - 4 * I, 1e-30 * I, -1e-30 * I}, 1e-15);
}

TEST(triangular_jordan_and_zero_matrices_are_exact) {
    expect(3, (double[]){1e-9, 0, 0, 1e50, -2, 0, 7, 1e40, 3}, (double complex[]){1e-9, -2, 3}, 0);
    expect(3, (double[]){5, 1, 0, 0, 5, 1, 0, 0, 5}, (double complex[]){5, 5, 5}, 0);
    for (int n = 1; n <= MAX_DIM; n++)
        expect(n, (double[ENTRIES]){0}, (double complex[MAX_DIM]){0}, 0);
}

TEST(a_hidden_jordan_block_keeps_a_third_of_the_digits) {
    expect(3, (double[]){3, -3, 1, 1, 0, 0, 0, 1, 0}, (double complex[]){1, 1, 1}, 1e-4);
}

TEST(the_units_of_a_chain_of_variables_do_not_matter) {
    const double ratios[] = {1, 3, 1e-8, 1e60};
    const int longest[] = {MAX_DIM, 16, 16, 16};
    for (int k = 0; k < 4; k++)
        for (int n = 2; n <= longest[k]; n++) {
            double a[ENTRIES] = {-2};
            double complex due[MAX_DIM];
            for (int i = 1; i < n; i++) {
                a[i * n + i] = -2;
                a[i * n + i - 1] = ratios[k];
                a[(i - 1) * n + i] = 1 / ratios[k];
            }
            for (int i = 0; i < n; i++)
                due[i] = 2 * cos(HALF_TURN * (i + 1) / (n + 1)) - 2;
            expect(n, a, due, 1e-12 * pow(size_factor(n), 3)); /* the least root is (pi/n)^2 */
        }
}

TEST(random_matrices_in_any_units_keep_their_trace_and_determinant) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 20 * MAX_DIM; trial++) {
        const int n = 1 + trial % MAX_DIM;
        double a[ENTRIES] = {0}, scaled[ENTRIES], units[MAX_DIM];
        for (int i = 0; i < n; i++)
            units[i] = pow(10, 30 * uniform(&seed));
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                a[i * n + j] = uniform(&seed);
                scaled[i * n + j] = a[i * n + j] * units[i] / units[j];
            }
        double complex found[MAX_DIM], excess = 0, product = 1;
        solve(n, scaled, found);
        for (int i = 0; i < n; i++) {
            excess += found[i] - a[i * n + i];
            product *= found[i];
        }
        assert_near(cabs(excess), 0, 1e-13 * size_factor(n));
        assert_near(cabs(product / determinant(n, a) - 1), 0, 1e-10 * size_factor(n));
    }
}

TEST(an_entry_that_is_not_finite_is_refused) {
    double re[3], im[3];
    assert_false(eigenvalues(1, (double[]){NAN}, re, im));
    assert_false(eigenvalues(2, (double[]){1, INFINITY, 0, 1}, re, im));
    assert_false(eigenvalues(3, (double[9]){[8] = NAN}, re, im));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_and_two_variables_keep_a_small_root_at_any_scale),
        cmocka_unit_test(a_companion_matrix_has_the_roots_of_its_polynomial),
        cmocka_unit_test(a_cyclic_permutation_has_the_roots_of_unity),
        cmocka_unit_test(rotation_blocks_are_apart_however_strongly_one_drives_the_other),
        cmocka_unit_test(triangular_jordan_and_zero_matrices_are_exact),
        cmocka_unit_test(a_hidden_jordan_block_keeps_a_third_of_the_digits),
        cmocka_unit_test(the_units_of_a_chain_of_variables_do_not_matter),
        cmocka_unit_test(random_matrices_in_any_units_keep_their_trace_and_determinant),
        cmocka_unit_test(an_entry_that_is_not_finite_is_refused),
    };
    return cmocka_run_group_tests_name("eigenvalues", tests, NULL, NULL);
}
