/* A run is cut off after each of its checkpoints in turn, and a new solver goes on from there. */
#include <stdlib.h>

#include "backend/cpu.h"
#include "planned.h"
#include "run/checkpoint.h"
#include "run/solver.h"

enum { POINTS = 3, LEG = 3, ROOM = 32 << 20 };

/* Keeps checkpoints in memory, and stops the run after each. */
typedef struct {
    depot depot;
    char cells[ROOM];
} store;

static char *cell_of(depot *d, size_t index) {
    assert_true((index + 1) * d->seating.cell_bytes <= ROOM);
    return ((store *)d)->cells + index * d->seating.cell_bytes;
}

static bool put(depot *d, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    const size_t size = depot_entry_bytes(d, id);
    for (size_t k = 0; k < count; k++)
        memcpy(cell_of(d, indices[k]), (const char *)from + k * size, size);
    return INTERRUPTED(why);
}

static bool get(depot *d, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    const size_t size = depot_entry_bytes(d, id);
    (void)why;
    for (size_t k = 0; k < count; k++)
        memcpy((char *)to + k * size, cell_of(d, indices[k]), size);
    return true;
}

static bool deliver(depot *d, const size_t *indices, size_t count, const results *from, int threads,
                    failure *why) {
    (void)d, (void)indices, (void)count, (void)from, (void)threads, (void)why;
    return true;
}

static bool solve(backend *on, const plan *p, depot *d, results *out) {
    point points[POINTS];
    failure why;
    for (size_t i = 0; i < POINTS; i++)
        plan_point(p, i, &points[i]);
    solver s = {.backend = on, .depot = d, .leg_limit = d ? LEG : 0};
    const bool ok = solver_run(&s, &p->recipe, points, POINTS, out, &why);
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
    backend *cpu = cpu_open_best(1, &why);
    assert_true(results_create(&expected, &p->recipe, POINTS, &why));
    assert_true(results_create(&found, &p->recipe, POINTS, &why));
    memset(kept.cells, 0, ROOM);
    kept.depot = (depot){.plan = p,
                         .seating = checkpoint_seating(&p->recipe),
                         .checkpointed = POINTS,
                         .deliver = deliver,
                         .put = put,
                         .get = get};
    assert_true(solve(cpu, p, NULL, &expected));
    int cuts = 0;
    while (!solve(cpu, p, &kept.depot, &found))
        assert_true(++cuts < 10000);
    assert_true(cuts > 100);
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        assert_memory_equal(found.column[id], expected.column[id],
                            POINTS * dataset_bytes(&p->recipe, id));
    results_free(&expected);
    results_free(&found);
    cpu->close(cpu);
}

TEST(points_on_different_rungs_keep_their_bits) {
    check_every_cut("omega = 0.3,0.7,1.88\ntransient = 20\nperiods = 230");
}

TEST(whichever_closing_rows_begin_first_they_are_kept) {
    check_every_cut("omega = 1:2:3\ndelta = 0.3\nperiods = 100\npoincare = 0\ntrajectory = 150");
    check_every_cut("omega = 1:2:3\ndelta = 0.3\nperiods = 100\nprecision = single");
}

TEST(a_flow_keeps_its_crossings) {
    check_every_cut("equation = x'' = -x^3\nx0 = 1:2:3\ntime = 400\ntransient = 100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_on_different_rungs_keep_their_bits),
        cmocka_unit_test(whichever_closing_rows_begin_first_they_are_kept),
        cmocka_unit_test(a_flow_keeps_its_crossings),
    };
    setenv("XDG_CACHE_HOME", "/dev/null", 1); /* the user's own cache is left alone */
    return cmocka_run_group_tests_name("checkpoints", tests, NULL, NULL);
}
