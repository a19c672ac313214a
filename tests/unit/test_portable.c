/* The portable elementary functions against the C library's, in long double. */
#include <float.h>

#include "base/portable.h"
#include "check.h"

enum { SAMPLES = 100000 };

/* Evenly spread over [0, 1) by the golden ratio. */
static double sample(int i) {
    return fmod(i * 0.6180339887498949, 1);
}

static void assert_within_two_epsilons(double found, long double exact) {
    assert_near(found, (double)exact, 2 * DBL_EPSILON * fabs((double)exact));
}

TEST(log_is_accurate_near_one_and_down_to_subnormals) {
    for (int i = 0; i < SAMPLES; i++) {
        const double anywhere = ldexp(1 + sample(i), i % 2090 - 1070);
        const double near_one = 1 + ldexp(sample(i) - 0.5, -(i % 50));
        assert_within_two_epsilons(same_log(anywhere), logl(anywhere));
        assert_within_two_epsilons(same_log(near_one), logl(near_one));
    }
}

TEST(many_logs_have_the_bits_of_one_and_take_a_zero) {
    double x[] = {0, 0x1p-1070, 0.3, 1, 1e300};
    same_logs(5, x);
    assert_true(x[0] == -INFINITY && x[1] == same_log(0x1p-1070) && x[2] == same_log(0.3));
    assert_true(x[3] == 0 && x[4] == same_log(1e300));
}

TEST(log_passes_an_overflow_on) {
    assert_true(!isfinite(same_log(INFINITY)));
    assert_true(isnan(same_log(NAN)));
}

TEST(exp_is_accurate_and_saturates) {
    for (int i = 0; i < SAMPLES; i++) {
        const double x = ldexp(1398 * sample(i) - 699, -(i % 20));
        assert_within_two_epsilons(same_exp(x), expl(x));
    }
    assert_near(same_exp(0), 1, 0);
    assert_near(same_exp(-1e4), 0, 0);
    assert_true(isinf(same_exp(1e4)));
}

TEST(roots_undo_powers) {
    assert_near(same_root(27, 3), 3, 4e-15);
    assert_near(same_root(1e-10, 5), 0.01, 4e-17);
    assert_near(same_root(0, 3), 0, 0);
}

TEST(sine_and_cosine_are_accurate_over_many_turns) {
    for (int i = 0; i < SAMPLES; i++) {
        const double turns = ldexp(sample(i) - 0.5, i % 30);
        const long double angle = 2 * acosl(-1) * fmodl(turns, 1);
        double sine = 0, cosine = 0;
        same_sincos(turns, &sine, &cosine);
        assert_near(sine, (double)sinl(angle), 2 * DBL_EPSILON);
        assert_near(cosine, (double)cosl(angle), 2 * DBL_EPSILON);
    }
}

TEST(quarter_turns_are_exact) {
    static const double sines[] = {0, 1, 0, -1};
    for (int quarter = -8; quarter <= 8; quarter++) {
        double sine = 0, cosine = 0;
        same_sincos(quarter / 4.0, &sine, &cosine);
        assert_near(sine, sines[(quarter + 8) % 4], 0);
        assert_near(cosine, sines[(quarter + 9) % 4], 0);
    }
}

TEST(the_most_extreme_words_give_finite_normals) {
    const uint32_t zeros[4] = {0}, ones[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    double normals[2];
    same_normals(zeros, normals);
    assert_near(hypot(normals[0], normals[1]), sqrt(2 * 53 * log(2)), 1e-12);
    same_normals(ones, normals);
    assert_near(hypot(normals[0], normals[1]), 0x1p-26, 1e-20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_is_accurate_near_one_and_down_to_subnormals),
        cmocka_unit_test(many_logs_have_the_bits_of_one_and_take_a_zero),
        cmocka_unit_test(log_passes_an_overflow_on),
        cmocka_unit_test(exp_is_accurate_and_saturates),
        cmocka_unit_test(roots_undo_powers),
        cmocka_unit_test(sine_and_cosine_are_accurate_over_many_turns),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(the_most_extreme_words_give_finite_normals),
    };
    return cmocka_run_group_tests_name("portable", tests, NULL, NULL);
}
