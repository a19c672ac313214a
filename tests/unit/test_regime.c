/* From evidence to a regime, and the numbers derived for each. */
#include "analysis/regime.h"
#include "analysis/stability.h"
#include "check.h"

/* A forced, undamped run of 1000 periods on which twin and Jacobian agree. */
static motion_evidence grown_by(double growth) {
    return (motion_evidence){.periods = 1000,
                             .growth = growth,
                             .late_growth = 0.15 * growth,
                             .twin_growth = growth,
                             .radians = 1e4,
                             .can_be_chaotic = true,
                             .can_be_quasiperiodic = true,
                             .can_repeat = true};
}

static regime judged(motion_evidence e) {
    return regime_of(&e);
}

TEST(growth_between_15_and_40_e_folds_is_unclear) {
    assert_int_equal(judged(grown_by(14)), REGIME_QUASIPERIODIC);
    assert_int_equal(judged(grown_by(16)), REGIME_UNCLEAR);
    assert_int_equal(judged(grown_by(39)), REGIME_UNCLEAR);
    assert_int_equal(judged(grown_by(41)), REGIME_CHAOTIC);
    assert_int_equal(judged(grown_by(NAN)), REGIME_UNCLEAR);
}

TEST(a_short_run_is_never_a_confident_zero) {
    motion_evidence e = grown_by(0);
    e.periods = 3;
    assert_int_equal(judged(e), REGIME_UNCLEAR);
}

TEST(chaos_needs_the_twin_to_agree) {
    motion_evidence e = grown_by(100);
    e.twin_growth = 10;
    assert_int_equal(judged(e), REGIME_UNCLEAR);
}

TEST(chaos_that_has_died_out_is_not_chaos) {
    motion_evidence e = grown_by(100);
    e.dissipative = true, e.can_be_quasiperiodic = false, e.late_growth = -5;
    assert_int_equal(judged(e), REGIME_UNCLEAR);
    e.period = 3;
    assert_int_equal(judged(e), REGIME_PERIODIC);
}

TEST(multipliers_are_the_eigenvalues_with_the_larger_first) {
    double complex pair[2];
    floquet_multipliers(-2.5, 1, pair);
    assert_near(cabs(pair[0] + 2) + cabs(pair[1] + 0.5), 0, 1e-15);
    floquet_multipliers(0.6, 0.25, pair);
    assert_near(cabs(pair[0] - (0.3 + 0.4 * I)) + cabs(pair[1] - (0.3 - 0.4 * I)), 0, 1e-15);
}

TEST(a_tiny_multiplier_keeps_its_digits) {
    double complex pair[2];
    floquet_multipliers(0.5, 1e-100, pair);
    assert_near(creal(pair[1]), 2e-100, 1e-115);
}

TEST(kaplan_yorke_dimensions_are_the_known_ones) {
    const double lorenz[] = {0.9056, 0, -14.5723}, sink[] = {-1, -2}, conservative[] = {0.1, -0.1};
    assert_near(kaplan_yorke_dimension(lorenz, 3), 2.06215, 1e-5);
    assert_near(kaplan_yorke_dimension(sink, 2), 0, 0);
    assert_near(kaplan_yorke_dimension(conservative, 2), 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growth_between_15_and_40_e_folds_is_unclear),
        cmocka_unit_test(a_short_run_is_never_a_confident_zero),
        cmocka_unit_test(chaos_needs_the_twin_to_agree),
        cmocka_unit_test(chaos_that_has_died_out_is_not_chaos),
        cmocka_unit_test(multipliers_are_the_eigenvalues_with_the_larger_first),
        cmocka_unit_test(a_tiny_multiplier_keeps_its_digits),
        cmocka_unit_test(kaplan_yorke_dimensions_are_the_known_ones),
    };
    return cmocka_run_group_tests_name("regime", tests, NULL, NULL);
}
