/* The numbers on an axis, read back as a reader would, against the places of their ticks. */
#include <stdlib.h>

#include "base/portable.h"
#include "check.h"
#include "plot/ticks.h"

enum { TRIALS = 50000, HALF_PAGE_DIGITS = 28 };

static double draw(double low, double high) {
    static uint64_t block;
    uint32_t words[4];
    same_philox(11, 0, block++, words);
    return low + (high - low) * words[0] / 4294967296.0;
}

/* Of any size and sign, and from far wider than its distance from zero to 10^-13 of that. */
static span draw_range(void) {
    const double middle =
        copysign(pow(10, draw(0, 1) < 0.8 ? draw(-9, 9) : draw(-190, 190)), draw(-1, 1));
    const double half = fabs(middle) * pow(10, draw(-13, 2)) / 2;
    return (span){middle - half, middle + half};
}

static void check_ticks(span range, int wish, double length) {
    const ticks t = ticks_choose(range, wish, length);
    const double width = span_width(range), slack = 1e-8 * width + 1e-15 * span_magnitude(range);
    const bool written_out = t.power == 0 && t.offset == 0;
    assert_in_range(t.count, 2, 2 * wish + 2);
    assert_in_range(t.longest, 1, written_out ? TICK_PLAIN_DIGITS : TICK_SCALED_DIGITS);
    for (int i = 0; i < t.count; i++) {
        assert_in_range(strlen(t.number[i].text), 1, t.longest);
        assert_near(strtod(t.number[i].text, NULL) * pow(10, t.power) + t.offset, t.place[i],
                    slack);
        assert_near(t.place[i], span_middle(range), width / 2 + slack);
        if (i > 0)
            assert_true((t.place[i] - t.place[i - 1] + slack) / width * length >= t.longest + 1);
    }
}

TEST(numbers_are_short_apart_and_true_on_any_range) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const span range = draw_range();
        check_ticks(range, (int)draw(2, 10), INFINITY);
        check_ticks(range, (int)draw(5, 10), draw(HALF_PAGE_DIGITS, 80));
    }
}

TEST(ordinary_numbers_are_written_out) {
    const ticks t = ticks_choose((span){-0.25, 0.41}, 5, INFINITY);
    assert_int_equal(t.count, 4);
    assert_string_equal(t.number[0].text, "-0.2");
    assert_string_equal(t.number[1].text, "0.0");
    assert_true(t.power == 0 && t.offset == 0);
}

TEST(small_numbers_share_a_power) {
    const ticks t = ticks_choose((span){-8.383e-6, -8.349e-6}, 8, INFINITY);
    assert_string_equal(t.number[0].text, "-8.380");
    assert_true(t.power == -6 && t.offset == 0);
}

TEST(close_numbers_share_an_offset) {
    const ticks t = ticks_choose((span){1.88 - 1e-10, 1.88 + 1.1e-9}, 5, INFINITY);
    assert_string_equal(t.number[1].text, "5");
    assert_int_equal(t.power, -10);
    assert_near(t.offset, 1.88, 1e-15);
}

TEST(a_long_number_does_not_run_off_the_end) {
    const ticks t = ticks_choose((span){3001000, 3001010}, 5, 78);
    assert_string_equal(t.number[t.count - 1].text, "10");
    assert_true(t.power == 0 && t.offset == 3001000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_apart_and_true_on_any_range),
        cmocka_unit_test(ordinary_numbers_are_written_out),
        cmocka_unit_test(small_numbers_share_a_power),
        cmocka_unit_test(close_numbers_share_an_offset),
        cmocka_unit_test(a_long_number_does_not_run_off_the_end),
    };
    return cmocka_run_group_tests_name("ticks", tests, NULL, NULL);
}
