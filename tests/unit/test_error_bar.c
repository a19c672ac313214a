/* Error bars on series whose true scatter is known. */
#include "analysis/error_bar.h"
#include "base/portable.h"
#include "check.h"

enum { BATCHES = 20, SERIES = 4000, BATCH_TIME = 300 };

/* The mean error bar over the real scatter, for batches that form an AR(1) series. */
static double ratio_to_scatter(double correlation) {
    const double exponent = 0.1, deviation = 10;
    double bars = 0, squares = 0;
    for (uint32_t series = 0; series < SERIES; series++) {
        double growth[BATCHES + 1] = {0}, time[BATCHES + 1] = {0}, excess = 0;
        for (int b = 0; b < BATCHES; b++) {
            uint32_t words[4];
            double normals[2];
            same_philox(1, series, (uint64_t)b, words);
            same_normals(words, normals);
            const double fresh = b == 0 ? 1 : sqrt(1 - correlation * correlation);
            excess = correlation * excess + fresh * deviation * normals[0];
            growth[b + 1] = growth[b] + exponent * BATCH_TIME + excess;
            time[b + 1] = time[b] + BATCH_TIME;
        }
        bars += error_bar(growth, time, BATCHES);
        squares += pow(growth[BATCHES] / time[BATCHES] - exponent, 2);
    }
    return bars / SERIES / sqrt(squares / SERIES);
}

TEST(independent_batches_give_their_standard_error) {
    assert_near(ratio_to_scatter(0), 1, 0.1);
}

TEST(correlated_batches_widen_the_bar) {
    /* Taken as independent, they would give 0.55. */
    assert_near(ratio_to_scatter(0.5), 1, 0.25);
}

TEST(steady_growth_over_uneven_batches_leaves_one_e_fold) {
    const double time[] = {0, 10, 30, 40, 100}, growth[] = {0, -5, -15, -20, -50};
    assert_near(error_bar(growth, time, 4), 1.0 / 100, 1e-15);
}

TEST(a_single_batch_is_no_surer_than_its_own_size) {
    const double time[] = {0, 2}, growth[] = {0, 6};
    const double bar = error_bar(growth, time, 1);
    assert_true(bar >= 3 && isfinite(bar));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_batches_give_their_standard_error),
        cmocka_unit_test(correlated_batches_widen_the_bar),
        cmocka_unit_test(steady_growth_over_uneven_batches_leaves_one_e_fold),
        cmocka_unit_test(a_single_batch_is_no_surer_than_its_own_size),
    };
    return cmocka_run_group_tests_name("error_bar", tests, NULL, NULL);
}
