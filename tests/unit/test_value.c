/* Numbers, ranges and lists as users type them. */
#include "base/text.h"
#include "check.h"
#include "expr/parse.h"
#include "plan/value.h"

static value parsed(const char *text) {
    value v;
    failure why;
    assert_true(value_parse(text, &v, &why));
    return v;
}

TEST(arithmetic_follows_the_usual_precedence) {
    static const struct {
        const char *text;
        double result;
    } cases[] = {{"1+2*3", 7},    {"(1 + 2) * 3", 9},    {"8/4/2", 1},       {"1-2-3", -4},
                 {"-2^2", -4},    {"0^.5", 0},           {"(-1)^2000", 1},   {"(-1)^2001", -1},
                 {"exp(0)", 1},   {"max(2, log(1))", 2}, {"2^3^2", 512},     {"2^-2", 0.25},
                 {"2**10", 1024}, {"sqrt(9)/2", 1.5},    {"2*pi", 2 * M_PI}, {".5e-1", 0.05},
                 {"1e+2+1", 101}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double result = NAN;
        failure why;
        assert_true(parse_value(cases[i].text, &result, &why));
        assert_near(result, cases[i].result, 0);
    }
}

TEST(powers_of_2_are_exact) {
    for (int exponent = -1023; exponent <= 1023; exponent++) {
        phrase text = {0};
        double result = NAN;
        failure why;
        phrase_add(&text, "2^%d", exponent);
        assert_true(parse_value(text.text, &result, &why));
        assert_near(result, ldexp(1, exponent), 0);
    }
}

TEST(broken_or_infinite_arithmetic_is_refused) {
    static const char *const texts[] = {"",      "1+",  "(1",    "1)",       "1 2",
                                        "0x10",  "0/0", "1e999", "sqrt(-1)", "(-8)^.5",
                                        "0^-.5", "e",   "."};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        double result = 0;
        failure why;
        assert_false(parse_value(texts[i], &result, &why));
        assert_int_equal(why.code, DUFFING_BAD_INPUT);
    }
}

TEST(deep_nesting_is_refused_before_the_stack_runs_out) {
    static char text[1000000];
    memset(text, '(', sizeof text - 1);
    double result = 0;
    failure why;
    assert_false(parse_value(text, &result, &why));
    assert_contains(why.message, "nesting");
}

TEST(a_range_of_billions_has_exact_ends_and_an_exact_middle) {
    value v = parsed("-0.3:0.3:3000000001");
    assert_int_equal(v.count, 3000000001);
    assert_near(value_at(&v, 0), -0.3, 0);
    assert_near(value_at(&v, 1500000000), 0, 0);
    assert_near(value_at(&v, 3000000000), 0.3, 0);
    value_free(&v);
}

TEST(a_range_across_all_doubles_does_not_overflow) {
    value v = parsed("-1.6e308:1.6e308:5");
    assert_near(value_at(&v, 3), 0.8e308, 1e293);
    value_free(&v);
}

TEST(a_printed_value_parses_to_the_same_bits) {
    static const char *const texts[] = {"1/3", "1e-7:pi:9:log", "2/2,88", "1e30,2*1", "5:5:1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char text[128] = "";
        value first = parsed(texts[i]);
        FILE *out = fmemopen(text, sizeof text, "w");
        value_print(&first, out);
        fclose(out);
        value second = parsed(text);
        assert_int_equal(second.kind, first.kind);
        assert_int_equal(second.count, first.count);
        for (size_t k = 0; k < first.count; k++)
            assert_near(value_at(&second, k), value_at(&first, k), 0);
        value_free(&first);
        value_free(&second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_follows_the_usual_precedence),
        cmocka_unit_test(powers_of_2_are_exact),
        cmocka_unit_test(broken_or_infinite_arithmetic_is_refused),
        cmocka_unit_test(deep_nesting_is_refused_before_the_stack_runs_out),
        cmocka_unit_test(a_range_of_billions_has_exact_ends_and_an_exact_middle),
        cmocka_unit_test(a_range_across_all_doubles_does_not_overflow),
        cmocka_unit_test(a_printed_value_parses_to_the_same_bits),
    };
    return cmocka_run_group_tests_name("value", tests, NULL, NULL);
}
