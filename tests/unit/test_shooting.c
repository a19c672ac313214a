/* The linear algebra of multiple shooting, against matrices whose answers are built in. */
#include <stdlib.h>

#include "analysis/criticality.h"
#include "analysis/cyclic.h"
#include "analysis/dense.h"
#include "analysis/product.h"
#include "check.h"
#include "uniform.h"

enum { NODES = 40 };

/* Stretches by `first` and `second` along axes that it turns from one angle to the next. */
static void stretch(double from, double to, double first, double second, double *a, int columns) {
    const double in[2][2] = {{cos(from), -sin(from)}, {sin(from), cos(from)}};
    const double out[2][2] = {{cos(to), -sin(to)}, {sin(to), cos(to)}};
    for (int r = 0; r < 2; r++)
        for (int c = 0; c < 2; c++)
            a[r * columns + c] = out[r][0] * first * in[c][0] + out[r][1] * second * in[c][1];
}

TEST(a_product_keeps_eigenvalues_that_are_eighty_decades_apart) {
    double factors[NODES][4];
    multiplier_list found;
    for (int i = 0; i < NODES; i++)
        stretch(i, (i + 1) % NODES, i == 0 ? -10 : 10, 0.1, factors[i], 2);
    product_eigenvalues(2, NODES, *factors, &found);
    assert_near(found.real[0] / -1e40, 1, 1e-12);
    assert_near(found.real[1] / 1e-40, 1, 1e-11);
}

TEST(a_product_keeps_a_pair_beside_a_huge_eigenvalue) {
    double factors[NODES][9] = {0};
    multiplier_list found;
    for (int i = 0; i < NODES; i++) {
        stretch(0, 1.0 / NODES, 1, 1, factors[i], 3);
        factors[i][6] = factors[i][7] = 1, factors[i][8] = 10;
    }
    product_eigenvalues(3, NODES, *factors, &found);
    assert_near(found.real[0] / 1e40, 1, 1e-12);
    assert_near(found.real[1], cos(1), 1e-12);
    assert_near(found.imaginary[1], sin(1), 1e-12);
}

TEST(a_cycle_that_stretches_by_forty_decades_is_solved_to_rounding) {
    double blocks[NODES][6], responses[NODES][6], closing[6], due[NODES][2];
    uint64_t seed = 2;
    for (int i = 0; i < NODES; i++)
        due[i][0] = uniform(&seed), due[i][1] = uniform(&seed);
    for (int i = 0; i < NODES; i++) {
        stretch(i, (i + 1) % NODES, 10, 0.1, blocks[i], 3);
        blocks[i][2] = due[(i + 1) % NODES][0] - dense_dot(2, blocks[i], due[i]);
        blocks[i][5] = due[(i + 1) % NODES][1] - dense_dot(2, blocks[i] + 3, due[i]);
    }
    double *room = malloc(cyclic_room(NODES, 2, 3) * sizeof *room);
    assert_non_null(room);
    cyclic_condense(&(cyclic_system){NODES, 2, 3, *blocks, *responses, closing, room});
    free(room);
    double first[] = {-closing[2], -closing[5], 1};
    assert_true(dense_solve(2, (double[]){closing[0], closing[1], closing[3], closing[4]}, first));
    for (int i = 0; i < NODES; i++) {
        assert_near(dense_dot(3, responses[i], first), due[i][0], 1e-13);
        assert_near(dense_dot(3, responses[i] + 3, first), due[i][1], 1e-13);
    }
}

TEST(random_systems_are_solved_whatever_the_scales_of_their_rows) {
    uint64_t seed = 1;
    for (int n = 1; n <= MOST_DENSE; n++) {
        double a[MOST_DENSE * MOST_DENSE], due[MOST_DENSE], b[MOST_DENSE];
        for (int i = 0; i < n; i++)
            due[i] = uniform(&seed);
        for (int i = 0; i < n; i++) {
            const double scale = pow(10, 50 * uniform(&seed));
            for (int j = 0; j < n; j++)
                a[i * n + j] = scale * uniform(&seed);
            b[i] = dense_dot(n, a + (ptrdiff_t)i * n, due);
        }
        assert_true(dense_solve(n, a, b));
        for (int i = 0; i < n; i++)
            assert_near(b[i], due[i], 1e-11);
    }
}

TEST(a_singular_matrix_has_its_null_vector) {
    const double a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    double x[3];
    assert_true(dense_null_vector(3, a, x));
    assert_near(fabs(dense_dot(3, x, (double[]){1, -2, 1})), sqrt(6), 1e-14);
    assert_near(dense_determinant(3, a), 0, 1e-13);
    assert_near(dense_determinant(2, (double[]){0, 2, 3, 1}), -6, 1e-15);
}

/* Which tests change sign between the two, as bits. */
static unsigned passed(int count, multiplier_list a, multiplier_list b, double rate) {
    criticality before, after;
    unsigned bits = 0;
    criticality_find(count, &a, rate, &before), criticality_find(count, &b, rate, &after);
    for (test_id id = 0; id < TEST_COUNT; id++)
        bits |= (unsigned)(before.test[id] * after.test[id] < 0) << id;
    return bits;
}

TEST(each_bifurcation_changes_the_sign_of_its_own_test_alone) {
    typedef multiplier_list list;
    assert_int_equal(passed(2, (list){{0.9, 0.5}, {0}}, (list){{1.1, 0.5}, {0}}, 0),
                     1 << TEST_FOLD);
    assert_int_equal(passed(2, (list){{-0.9, 0.5}, {0}}, (list){{-1.1, 0.5}, {0}}, 0),
                     1 << TEST_FLIP);
    assert_int_equal(passed(2, (list){{0.6, 0.6}, {0.7, -0.7}}, (list){{0.6, 0.6}, {0.9, -0.9}}, 0),
                     1 << TEST_PAIR);
    assert_int_equal(passed(2, (list){{-1, -1}, {7, -7}}, (list){{1, 1}, {7, -7}}, 7),
                     1 << TEST_PAIR);
}

TEST(a_real_pair_that_sums_to_zero_does_not_turn) {
    criticality saddle, centre;
    criticality_find(2, &(multiplier_list){{3, -3}, {0}}, 1, &saddle);
    criticality_find(2, &(multiplier_list){{0, 0}, {3, -3}}, 1, &centre);
    assert_true(saddle.turning < 0 && centre.turning > 0);
    assert_true(saddle.unstable == 1 && centre.unstable == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_keeps_eigenvalues_that_are_eighty_decades_apart),
        cmocka_unit_test(a_product_keeps_a_pair_beside_a_huge_eigenvalue),
        cmocka_unit_test(a_cycle_that_stretches_by_forty_decades_is_solved_to_rounding),
        cmocka_unit_test(random_systems_are_solved_whatever_the_scales_of_their_rows),
        cmocka_unit_test(a_singular_matrix_has_its_null_vector),
        cmocka_unit_test(each_bifurcation_changes_the_sign_of_its_own_test_alone),
        cmocka_unit_test(a_real_pair_that_sums_to_zero_does_not_turn),
    };
    return cmocka_run_group_tests_name("shooting", tests, NULL, NULL);
}
