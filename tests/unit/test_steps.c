/* The automatic steps, and the verdict on a run. */
#include "planned.h"
#include "solve/steps.h"

static step_verdict judged(const char *config, step_evidence evidence, int overflows) {
    const plan *p = planned(config);
    point only;
    plan_point(p, 0, &only);
    const forecast o = spec_forecast(&p->spec, &only);
    return steps_judge(&o, &p->spec, &evidence, overflows);
}

TEST(steps_round_up_to_the_allowed_counts) {
    assert_int_equal(steps_round_up(1), FEWEST_AUTOMATIC_STEPS);
    assert_int_equal(steps_round_up(65), 128);
    assert_int_equal(steps_round_up(256), 256);
    assert_int_equal(steps_round_up(256.5), 384);
    assert_int_equal(steps_round_up(3000), 3072);
    assert_int_equal(steps_round_up(INFINITY), MOST_AUTOMATIC_STEPS);
    assert_int_equal(steps_round_up(NAN), MOST_AUTOMATIC_STEPS);
}

TEST(any_one_failed_check_asks_for_a_finer_step) {
    const step_evidence failed[] = {{.steps = 256, .local_error = 1e-3},
                                    {.steps = 256, .stiffness_max = 1},
                                    {.steps = 256, .stiffness_cube = 1e-5},
                                    {.steps = 256, .exponent_sum = -1e-5}};
    assert_int_equal(judged("omega = 1", (step_evidence){.steps = 256}, 0).status, STATUS_OK);
    for (size_t i = 0; i < sizeof failed / sizeof *failed; i++) {
        const step_verdict verdict = judged("omega = 1", failed[i], 0);
        assert_int_equal(verdict.status, STATUS_UNRESOLVED);
        assert_in_range(verdict.next, 384, MOST_AUTOMATIC_STEPS);
    }
}

TEST(refinement_ends_at_the_most_steps) {
    const step_evidence evidence = {.steps = MOST_AUTOMATIC_STEPS, .local_error = 1};
    const step_verdict verdict = judged("omega = 1", evidence, 0);
    assert_int_equal(verdict.status, STATUS_UNRESOLVED);
    assert_int_equal(verdict.next, 0);
}

TEST(an_escape_is_confirmed_at_a_finer_step_and_needs_an_equation_that_allows_it) {
    const step_evidence overflow = {.steps = 256, .overflowed = true};
    assert_true(judged("omega = 1\nbeta = -1", overflow, 0).next > 256);
    const step_verdict second = judged("omega = 1\nbeta = -1", overflow, 1);
    assert_int_equal(second.status, STATUS_ESCAPED);
    assert_int_equal(second.next, 0);
    assert_int_equal(judged("omega = 1", overflow, 1).status, STATUS_UNRESOLVED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_round_up_to_the_allowed_counts),
        cmocka_unit_test(any_one_failed_check_asks_for_a_finer_step),
        cmocka_unit_test(refinement_ends_at_the_most_steps),
        cmocka_unit_test(
            an_escape_is_confirmed_at_a_finer_step_and_needs_an_equation_that_allows_it),
    };
    return cmocka_run_group_tests_name("steps", tests, NULL, NULL);
}
