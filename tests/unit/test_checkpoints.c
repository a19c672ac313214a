/* A run is cut off after each of its checkpoints in turn, and a new solver goes on from there. */
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "planned.h"
#include "solve/checkpoint.h"
#include "solve/solver.h"

enum { POINTS = 3, INTERVAL = 3, ROOM = 32 << 20 };

/* Keeps checkpoints in memory, and stops the run after each. */
typedef struct {
    sink sink;
    char cells[ROOM];
} store;

static char *cell_of(sink *d, size_t index) {
    assert_true((index + 1) * d->format.cell_bytes <= ROOM);
    return ((store *)d)->cells + index * d->format.cell_bytes;
}

static bool put(sink *d, column_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    const size_t size = sink_entry_bytes(d, id);
    for (size_t k = 0; k < count; k++)
        memcpy(cell_of(d, indices[k]), (const char *)from + k * size, size);
    return INTERRUPTED(why);
}

static bool get(sink *d, column_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    const size_t size = sink_entry_bytes(d, id);
    (void)why;
    for (size_t k = 0; k < count; k++)
        memcpy((char *)to + k * size, cell_of(d, indices[k]), size);
    return true;
}

static bool deliver(sink *d, const size_t *indices, size_t count, const results *from, int threads,
                    failure *why) {
    (void)d, (void)indices, (void)count, (void)from, (void)threads, (void)why;
    return true;
}

static bool solve(backend *on, const plan *p, sink *d, results *out) {
    point points[POINTS];
    failure why;
    for (size_t i = 0; i < POINTS; i++)
        plan_point(p, i, &points[i]);
    solver s = {.backend = on, .sink = d, .interval_limit = d ? INTERVAL : 0};
    const bool ok = solver_run(&s, &p->spec, points_in(points), POINTS, out, &why);
    solver_free(&s);
    if (!ok && why.code != DUFFING_INTERRUPTED)
        fail_msg("%s", why.message);
    return ok;
}

static void check_every_cut(const char *config) {
    static store kept;
    const plan *p = planned(config);
    failure why;
    results expected, found;
    backend *cpu = cpu_open(1, &why);
    assert_true(results_create(&expected, &p->spec, POINTS, &why));
    assert_true(results_create(&found, &p->spec, POINTS, &why));
    memset(kept.cells, 0, ROOM);
    kept.sink = (sink){.columns = &p->columns,
                       .format = checkpoint_format_of(&p->spec),
                       .checkpointed = POINTS,
                       .deliver = deliver,
                       .put = put,
                       .get = get};
    assert_true(solve(cpu, p, NULL, &expected));
    int cuts = 0;
    while (!solve(cpu, p, &kept.sink, &found))
        assert_true(++cuts < 10000);
    assert_true(cuts > 100);
    for (column_id id = 0; id < p->columns.count; id++)
        assert_memory_equal(found.data[id], expected.data[id],
                            POINTS * column_solved_bytes(&p->columns.at[id]));
    results_free(&expected);
    results_free(&found);
    cpu->close(cpu);
}

TEST(points_with_different_steps_keep_their_bits) {
    check_every_cut("omega = 0.3,0.7,1.88\ntransient = 20\nperiods = 230");
}

TEST(whichever_closing_rows_begin_first_they_are_kept) {
    check_every_cut(
        "omega = 1:2:3\ndelta = 0.3\nperiods = 100\npoincare = 0\ntrajectory = 150\nsettle = off");
    check_every_cut("omega = 1:2:3\ndelta = 0.3\nperiods = 100\nprecision = single");
}

TEST(a_flow_keeps_its_crossings) {
    check_every_cut("equation = x'' = -x^3\nx0 = 1:2:3\ntime = 400\ntransient = 100\nmethod = rk4");
}

TEST(adaptive_steps_go_on_from_any_attempt) {
    check_every_cut("equation = x'' = cos(omega*t) - x - sign(x')/2\nomega = 0.2:1:3\nperiods = "
                    "100\nmethod = dop853");
    check_every_cut("omega = 0.3,0.7,1.88\ntransient = 20\nperiods = 130\nmethod = dop853");
    check_every_cut(
        "equation = x'' = 50*(1 - x^2)*x' - x\nx0 = 1:2:3\ntime = 500\nmethod = rosenbrock");
}

TEST(a_point_goes_on_by_the_method_that_it_had_come_to) {
    check_every_cut("equation = x'' = mu*(1 - x^2)*x' - x + cos(omega*t)\nmu = 0.1,8,500\n"
                    "omega = 1\nx0 = 2\ntransient = 0\nperiods = 60");
}

TEST(events_go_on_from_any_attempt) {
    check_every_cut("equation = x'' = g*cos(omega*t) - 1; when x < 0: x' = -x'/2\ng = 1.1:3:3\n"
                    "omega = 1\ntransient = 0\nperiods = 80");
}

TEST(points_settle_and_meet_their_targets_alike_from_any_window) {
    check_every_cut("omega = 1\ngamma = 0.2,3,7.5\ndelta = 0.05\nx0 = 2.5\nsettle = on\n"
                    "periods = 600\ntarget-error = 0.01");
    check_every_cut("equation = x'' = mu*(1 - x^2)*x' - x\nmu = -0.5,0.001,2\nx0 = 1\n"
                    "time = 5000\nsettle = on");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_with_different_steps_keep_their_bits),
        cmocka_unit_test(whichever_closing_rows_begin_first_they_are_kept),
        cmocka_unit_test(a_point_goes_on_by_the_method_that_it_had_come_to),
        cmocka_unit_test(events_go_on_from_any_attempt),
        cmocka_unit_test(adaptive_steps_go_on_from_any_attempt),
        cmocka_unit_test(points_settle_and_meet_their_targets_alike_from_any_window),
        cmocka_unit_test(a_flow_keeps_its_crossings),
    };
    setenv("XDG_CACHE_HOME", "/dev/null", 1); /* the user's own cache is left alone */
    return cmocka_run_group_tests_name("checkpoints", tests, NULL, NULL);
}
