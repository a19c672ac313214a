/* From a config to the index of each point. */
#include <stdlib.h>

#include "planned.h"

static double constant(const plan *p, const point *at, const char *name) {
    return POINT_CONSTANTS(&p->model, at)[system_find_constant(p->model.system, name)];
}

TEST(the_last_axis_given_varies_fastest) {
    const plan *p = planned("gamma = 1:3:3\ndelta = 0.5\nomega = 10:40:4\nensemble = 2");
    assert_int_equal(p->points, 24);
    point found;
    plan_point(p, (2 * 4 + 1) * 2 + 1, &found);
    assert_near(constant(p, &found, "gamma"), 3, 0);
    assert_near(constant(p, &found, "omega"), 20, 0);
    assert_near(constant(p, &found, "delta"), 0.5, 0);
    assert_int_equal(found.member, 1);
}

TEST(a_newer_column_leaves_its_name_to_an_axis) {
    column_list list = planned("omega = 1")->columns;
    const column *newer = &list.at[list.count];
    list.at[list.count++] = (column){.name = "speed"};
    assert_true(columns_cede_name(&list, "speed"));
    assert_string_equal(newer->name, "speed_");
    assert_false(columns_cede_name(&list, "amplitude"));
}

TEST(indices_do_not_wrap_at_two_billion) {
    const plan *p = planned("omega = 1:60000:60000\ngamma = 1:60000:60000");
    point last;
    plan_point(p, p->points - 1, &last);
    assert_int_equal(p->points, 3600000000);
    assert_near(constant(p, &last, "omega") + constant(p, &last, "gamma"), 120000, 0);
}

TEST(chains_go_up_then_down_and_cover_each_point_once) {
    static const double omegas[] = {1, 2, 3, 3, 2, 1};
    const plan *p = planned("gamma = 1:2:2\nomega = 1:3:3\ndelta = 0:1:5\ncontinue = omega");
    assert_int_equal(plan_links(p), 6);
    for (size_t index = 0; index < p->points; index++) {
        size_t chain = 0, link = 0;
        point found;
        plan_locate(p, index, &chain, &link);
        plan_point(p, index, &found);
        assert_in_range(chain, 0, 9);
        assert_near(constant(p, &found, "omega"), omegas[link], 0);
        assert_int_equal(plan_chain_index(p, chain, link), index);
    }
}

TEST(slices_of_starts_cover_each_point_once) {
    const plan *p = planned("x0 = 0:1:3\nomega = 1:2:2\nv0 = 0:1:5\ndelta = 0.1,0.2");
    bool seen[60] = {false};
    assert_int_equal(plan_starts(p), 15);
    for (size_t k = 0; k < sizeof seen; k++) {
        const size_t index = plan_slice_index(p, k / 15, k % 15);
        assert_int_equal(plan_slice_of(p, index), k / 15);
        assert_false(seen[index]);
        seen[index] = true;
    }
}

TEST(a_stored_config_keeps_the_order_of_the_axes_and_leaves_the_machine_out) {
    char *first =
        plan_config(planned("\xef\xbb\xbfv0 = 0:1:2 # starts\nthreads = 3\nomega = 1:2:3"));
    char *second = plan_config(planned(first));
    assert_contains(first, "v0 = 0:1:2\nomega = 1:2:3\n");
    assert_null(strstr(first, "threads"));
    assert_string_equal(second, first);
    free(first);
    free(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_axis_given_varies_fastest),
        cmocka_unit_test(a_newer_column_leaves_its_name_to_an_axis),
        cmocka_unit_test(indices_do_not_wrap_at_two_billion),
        cmocka_unit_test(chains_go_up_then_down_and_cover_each_point_once),
        cmocka_unit_test(slices_of_starts_cover_each_point_once),
        cmocka_unit_test(a_stored_config_keeps_the_order_of_the_axes_and_leaves_the_machine_out),
    };
    return cmocka_run_group_tests_name("plan", tests, NULL, NULL);
}
