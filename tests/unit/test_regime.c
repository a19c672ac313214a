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

TEST(multipliers_come_by_modulus_and_eigenvalues_by_real_part) {
    const double matrix[] = {0.5, 0, 0, 0, 0, 0.3, -0.6, 0, 0, 0.6, 0.3, 0, 0, 0, 0, -2};
    const double of_cycle[] = {-2, 0.3, 0.3, 0.5}, of_equilibrium[] = {0.5, 0.3, 0.3, -2};
    multiplier_list cycle, equilibrium;
    stability_of_cycle(4, matrix, NAN, &cycle);
    stability_of_equilibrium(4, matrix, &equilibrium);
    for (int i = 0; i < 4; i++) {
        assert_near(cycle.real[i], of_cycle[i], 1e-15);
        assert_near(equilibrium.real[i], of_equilibrium[i], 1e-15);
    }
    assert_near(cycle.imaginary[1], 0.6, 1e-15);
}

TEST(a_tiny_multiplier_keeps_its_digits) {
    multiplier_list found;
    stability_of_cycle(2, (const double[]){0.25, 0.25, 0.25, 0.25}, log(1e-100), &found);
    assert_near(found.real[1], 2e-100, 1e-112);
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
        cmocka_unit_test(multipliers_come_by_modulus_and_eigenvalues_by_real_part),
        cmocka_unit_test(a_tiny_multiplier_keeps_its_digits),
        cmocka_unit_test(kaplan_yorke_dimensions_are_the_known_ones),
    };
    return cmocka_run_group_tests_name("regime", tests, NULL, NULL);
}
