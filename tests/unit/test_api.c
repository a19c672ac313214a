/* The public interface, used as another program would. */
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"
#include "duffing.h"

typedef struct {
    duffing *d;
    char folder[512], path[600];
    int messages[DUFFING_WARNING + 1];
    bool on_another_thread;
    pthread_t caller;
} fixture;

static void set(const fixture *f, const char *name, const char *value) {
    assert_int_equal(duffing_set(f->d, name, value), DUFFING_OK);
}

static void count_message(void *user, duffing_level level, const char *line) {
    fixture *f = user;
    f->messages[level] += *line != '\0';
    f->on_another_thread |= !pthread_equal(pthread_self(), f->caller);
}

static int stop_once_under_way(void *user, double share) {
    fixture *f = user;
    f->on_another_thread |= !pthread_equal(pthread_self(), f->caller);
    return share > 0;
}

/* A handle for a brief run into a folder of its own. */
static void prepare(fixture *f) {
    const char *temporary = getenv("TMPDIR");
    *f = (fixture){.d = duffing_create(), .caller = pthread_self()};
    snprintf(f->folder, sizeof f->folder, "%s/duffing-XXXXXX", temporary ? temporary : P_tmpdir);
    assert_non_null(mkdtemp(f->folder));
    snprintf(f->path, sizeof f->path, "%s/result.h5", f->folder);
    set(f, "output", f->path);
    set(f, "backend", "cpu");
    set(f, "omega", "1:2:3");
    set(f, "periods", "5");
}

static void clean_up(const fixture *f) {
    duffing_destroy(f->d);
    unlink(f->path);
    assert_int_equal(rmdir(f->folder), 0);
}

TEST(a_run_needs_no_listener_and_names_its_file) {
    fixture f;
    prepare(&f);
    assert_null(duffing_output(f.d));
    assert_int_equal(duffing_run(f.d), DUFFING_OK);
    assert_string_equal(duffing_output(f.d), f.path);
    assert_int_equal(access(f.path, R_OK), 0);
    clean_up(&f);
}

TEST(bad_input_names_its_cause_and_leaves_the_settings_as_they_were) {
    fixture f;
    prepare(&f);
    assert_int_equal(duffing_set(f.d, "omgea", "1"), DUFFING_BAD_INPUT);
    assert_contains(duffing_error(f.d), "omega?");
    assert_int_equal(duffing_set(f.d, "noise", "-1:1:3"), DUFFING_BAD_INPUT);
    assert_contains(duffing_error(f.d), "noise");
    assert_int_equal(duffing_set(f.d, NULL, NULL), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_read_config(f.d, NULL), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_read_config(f.d, f.path), DUFFING_BAD_INPUT);
    assert_contains(duffing_error(f.d), f.path);
    assert_int_equal(duffing_run(f.d), DUFFING_OK);
    clean_up(&f);
}

TEST(a_failed_run_has_no_output_and_the_handle_runs_again) {
    fixture f;
    prepare(&f);
    assert_int_equal(duffing_run(f.d), DUFFING_OK);
    set(&f, "output", f.folder);
    assert_int_equal(duffing_run(f.d), DUFFING_FAILED);
    assert_null(duffing_output(f.d));
    set(&f, "output", f.path);
    assert_int_equal(duffing_run(f.d), DUFFING_OK);
    clean_up(&f);
}

TEST(the_plan_and_warnings_reach_the_listener_on_the_callers_thread) {
    fixture f;
    prepare(&f);
    set(&f, "beta", "-1");
    duffing_listen(f.d, count_message, NULL, &f);
    assert_int_equal(duffing_run(f.d), DUFFING_OK);
    assert_true(f.messages[DUFFING_PLAN] > 0);
    assert_int_equal(f.messages[DUFFING_WARNING], 1);
    assert_false(f.on_another_thread);
    clean_up(&f);
}

TEST(the_progress_function_can_stop_a_run) {
    fixture f;
    prepare(&f);
    set(&f, "periods", "1e9");
    duffing_listen(f.d, NULL, stop_once_under_way, &f);
    assert_int_equal(duffing_run(f.d), DUFFING_INTERRUPTED);
    assert_null(duffing_output(f.d));
    assert_int_equal(access(f.path, F_OK), -1);
    assert_false(f.on_another_thread);
    char partial[sizeof f.path + sizeof ".partial.state"];
    snprintf(partial, sizeof partial, "%s.partial", f.path);
    assert_int_equal(unlink(partial), 0);
    snprintf(partial, sizeof partial, "%s.partial.state", f.path);
    unlink(partial); /* only there if the stop came after a checkpoint */
    clean_up(&f);
}

TEST(options_are_read_back_and_checked_without_a_run) {
    fixture f;
    const char *text = NULL;
    prepare(&f);
    set(&f, "gamma", "2*exp(0)");
    const char *const due[][2] = {
        {"gamma", "2"}, {"omega", "1:2:3"}, {"method", ""}, {"backend", "cpu"}};
    for (size_t i = 0; i < sizeof due / sizeof *due; i++) {
        assert_int_equal(duffing_get(f.d, due[i][0], &text), DUFFING_OK);
        assert_string_equal(text, due[i][1]);
    }
    assert_int_equal(duffing_get(f.d, "omgea", &text), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_check(f.d), DUFFING_OK);
    assert_int_equal(access(f.path, F_OK), -1);
    set(&f, "continue", "gamma");
    assert_int_equal(duffing_check(f.d), DUFFING_BAD_INPUT);
    assert_contains(duffing_error(f.d), "gamma");
    clean_up(&f);
}

TEST(a_run_in_memory_needs_no_folder_and_counts_its_steps) {
    fixture f;
    prepare(&f);
    set(&f, "steps", "256");
    set(&f, "transient", "2");
    assert_true(isnan(duffing_statistic(f.d, "steps")));
    setenv("TMPDIR", "/dev/null", 1);
    const duffing_code outcome = duffing_run_in_memory(f.d);
    unsetenv("TMPDIR");
    assert_int_equal(outcome, DUFFING_OK);
    assert_near(duffing_statistic(f.d, "steps"), 3 * (2 + 5) * 256, 0);
    assert_true(isnan(duffing_statistic(f.d, "weight")));
    set(&f, "omega", "1:2:1e8");
    set(&f, "periods", "1e5");
    set(&f, "poincare", "1e5");
    assert_int_equal(duffing_run_in_memory(f.d), DUFFING_FAILED);
    assert_contains(duffing_error(f.d), "of memory");
    clean_up(&f);
}

TEST(every_function_takes_a_null_handle) {
    assert_int_equal(duffing_get(NULL, "omega", NULL), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_check(NULL), DUFFING_BAD_INPUT);
    assert_true(isnan(duffing_statistic(NULL, "steps")));
    assert_int_equal(duffing_set(NULL, "omega", "1"), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_read_config(NULL, "a.ini"), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_run(NULL), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_run_in_memory(NULL), DUFFING_BAD_INPUT);
    assert_int_equal(duffing_result(NULL, "omega", NULL, NULL, NULL), DUFFING_BAD_INPUT);
    assert_null(duffing_output(NULL));
    assert_contains(duffing_error(NULL), "NULL");
    duffing_listen(NULL, NULL, NULL, NULL);
    duffing_destroy(NULL);
}

static void *run_handle(void *d) {
    return duffing_run(d) == DUFFING_OK ? d : NULL;
}

TEST(two_handles_run_at_once) {
    fixture one, other;
    prepare(&one);
    prepare(&other);
    pthread_t thread;
    void *finished = NULL;
    assert_int_equal(pthread_create(&thread, NULL, run_handle, other.d), 0);
    const duffing_code outcome = duffing_run(one.d);
    assert_int_equal(pthread_join(thread, &finished), 0);
    assert_int_equal(outcome, DUFFING_OK);
    assert_non_null(finished);
    clean_up(&one);
    clean_up(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_needs_no_listener_and_names_its_file),
        cmocka_unit_test(bad_input_names_its_cause_and_leaves_the_settings_as_they_were),
        cmocka_unit_test(a_failed_run_has_no_output_and_the_handle_runs_again),
        cmocka_unit_test(the_plan_and_warnings_reach_the_listener_on_the_callers_thread),
        cmocka_unit_test(the_progress_function_can_stop_a_run),
        cmocka_unit_test(options_are_read_back_and_checked_without_a_run),
        cmocka_unit_test(a_run_in_memory_needs_no_folder_and_counts_its_steps),
        cmocka_unit_test(every_function_takes_a_null_handle),
        cmocka_unit_test(two_handles_run_at_once),
    };
    return cmocka_run_group_tests_name("api", tests, NULL, NULL);
}
