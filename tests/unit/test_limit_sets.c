/* Telling attractors apart, and the entropy of their basins. */
#include "analysis/entropy.h"
#include "analysis/limit_sets.h"
#include "check.h"

enum { ORBIT = 8192 };

/* An orbit on Henon's attractor, moved along x by `shift`. It lasts until the next call. */
static const double *henon(double start, double shift) {
    static double sections[2 * ORBIT];
    double x = start, y = 0;
    for (ptrdiff_t i = -100; i < ORBIT; i++) {
        const double next = 1 - 1.4 * x * x + y;
        y = 0.3 * x, x = next;
        if (i >= 0)
            sections[2 * i] = x + shift, sections[2 * i + 1] = y;
    }
    return sections;
}

static int label(limit_sets *a, const double *point, bool cloud) {
    const int found = limit_sets_label(a, &(ending){point, cloud});
    limit_sets_count(a, found);
    return found;
}

TEST(a_cycle_is_known_in_each_phase_and_numbered_by_its_period) {
    const double twice[] = {1, 0, -1, 0.5}, once[] = {2, 0}, saddle[] = {0, 0}, far[] = {1, 0.1};
    limit_sets a = {.dimension = 2};
    assert_true(limit_sets_add_cycle(&a, saddle, 1, 1, 1, false));
    assert_true(limit_sets_add_cycle(&a, twice, 2, 2, 1, true));
    assert_true(limit_sets_add_cycle(&a, once, 1, 1, 1, true));
    limit_sets_number(&a);
    assert_int_equal(label(&a, once, false), 0);
    assert_int_equal(label(&a, twice, false), 1);
    assert_int_equal(label(&a, twice + 2, false), 1);
    assert_int_equal(label(&a, saddle, false), NO_ATTRACTOR);
    assert_int_equal(label(&a, far, false), NO_ATTRACTOR);
    attractor_list found = {.dimension = 2};
    assert_true(limit_sets_list(&a, 5, &found) && attractor_list_end_slice(&found, 0));
    assert_int_equal(found.most, 2);
    assert_near(attractor_list_at(&found, 0, 1)[ENTRY_FRACTION], 0.4, 0);
    assert_near(attractor_list_at(&found, 0, 1)[ENTRY_STATE], -1, 0);
    attractor_list_free(&found);
    limit_sets_free(&a);
}

TEST(orbits_on_one_chaotic_set_merge_and_a_shifted_copy_stays_apart) {
    limit_sets a = {.dimension = 2};
    assert_true(limit_sets_add_cloud(&a, henon(0.1, 5), ORBIT, true));
    assert_true(limit_sets_add_cloud(&a, henon(0.2, 0), ORBIT, true));
    assert_true(limit_sets_add_cloud(&a, henon(0.3, 0), ORBIT, true));
    limit_sets_number(&a);
    assert_int_equal(a.count, 2);
    assert_int_equal(label(&a, henon(0.4, 0), true), 0);
    assert_int_equal(label(&a, henon(0.4, 5), true), 1);
    assert_int_equal(label(&a, (const double[]){0, 0}, true), NO_ATTRACTOR);
    limit_sets_free(&a);
}

TEST(one_orbit_that_leaves_a_chaotic_set_shows_it_to_be_no_attractor) {
    limit_sets a = {.dimension = 2};
    assert_true(limit_sets_add_cloud(&a, henon(0.1, 0), ORBIT, true));
    assert_true(limit_sets_add_cloud(&a, henon(0.2, 0), ORBIT, false));
    limit_sets_number(&a);
    assert_int_equal(label(&a, henon(0.3, 0), true), NO_ATTRACTOR);
    limit_sets_free(&a);
}

TEST(an_angle_is_the_same_on_either_side_of_the_seam) {
    limit_sets a = {.dimension = 3, .angles = 1 << 2};
    assert_true(limit_sets_add_cycle(&a, (const double[]){1, 0, 3.14159}, 1, 1, 1, true));
    assert_int_equal(label(&a, (const double[]){1, 0, -3.14159}, false), 0);
    assert_int_equal(label(&a, (const double[]){1, 0, 0}, false), NO_ATTRACTOR);
    limit_sets_free(&a);
}

TEST(a_box_has_the_gibbs_entropy_of_its_labels) {
    const int32_t labels[] = {7, 7, 1, -1};
    int32_t distinct[BOX_SIDE * BOX_SIDE];
    for (int i = 0; i < BOX_SIDE * BOX_SIDE; i++)
        distinct[i] = i;
    assert_near(entropy_of_box(labels, 2), 0, 0);
    assert_near(entropy_of_box(labels, 4), 1.5 * log(2), 1e-15);
    assert_near(entropy_of_box(distinct, sizeof distinct / sizeof *distinct), 2 * log(BOX_SIDE),
                1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cycle_is_known_in_each_phase_and_numbered_by_its_period),
        cmocka_unit_test(orbits_on_one_chaotic_set_merge_and_a_shifted_copy_stays_apart),
        cmocka_unit_test(one_orbit_that_leaves_a_chaotic_set_shows_it_to_be_no_attractor),
        cmocka_unit_test(an_angle_is_the_same_on_either_side_of_the_seam),
        cmocka_unit_test(a_box_has_the_gibbs_entropy_of_its_labels),
    };
    return cmocka_run_group_tests_name("known", tests, NULL, NULL);
}
