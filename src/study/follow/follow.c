#include "study/follow/follow.h"

#include <math.h>
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "base/timer.h"
#include "plan/binding.h"
#include "study/follow/rows.h"

enum { STARTS = 384 };

static bool refuse_empty(const problem *p, failure *why) {
    if (p->axis_count > 1)
        return FAIL(why,
                    "no bifurcation was found in that rectangle, so there is no curve to follow");
    if (!p->model->kind->segmented)
        return FAIL(why, "no isolated cycle was found in that interval; a start nearer to one, or "
                         "--angle for a variable that rotates, may help");
    return FAIL(why,
                "no isolated equilibrium or cycle was found in that interval; a start nearer to "
                "one may help, and if a quantity is conserved, use it to take a variable out");
}

static bool explore(plan *table, workshop *shop, int threads, followed_table *out, failure *why) {
    const plan grid = table_grid(table);
    problem p;
    atlas found;
    problem_make(&p, &grid, shop);
    const double began = timer_now();
    if (p.axis_count == 1)
        atlas_follow_branches(&p, STARTS, threads, &found);
    else
        atlas_follow_curves(&p, threads, &found);
    monitor_note_kernels(shop->monitor, began, timer_now());
    out->overfull = shop->overfull;
    const bool ok = (!monitor_stopped(shop->monitor) || INTERRUPTED(why)) &&
                    (!shop->out_of_memory || NO_MEMORY(why)) &&
                    (found.count > 0 || refuse_empty(&p, why)) &&
                    rows_tabulate(&p, &found, threads, table, &out->rows, why);
    atlas_free(&found);
    return ok;
}

bool follow_run(plan *p, monitor *m, followed_table *out, failure *why) {
    workshop shop = {.monitor = m};
    cpu_info cpu;
    bool ok = cpu_describe(&cpu, why) && shooter_open(&shop.shooter, &p->model, why);
    if (ok) {
        const int threads = p->settings->threads == AUTOMATIC ? cpu.threads : p->settings->threads;
        out->device = cpu_name(cpu.isa, threads);
        ok = explore(p, &shop, threads, out, why);
    }
    shooter_close(&shop.shooter);
    return ok;
}

void follow_free(followed_table *t) {
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        free(t->rows.data[id]);
}

void follow_advise(const plan *p, const listener *to) {
    static const char *const of_sweeps[] = {"steps", "dt", "method", "precision", "continue"};
    const plan grid = table_grid(p);
    for (size_t i = 0; i < COUNT_OF(of_sweeps); i++)
        if (settings_given(p->settings, of_sweeps[i]) && !p->settings->config_path)
            tell(to, DUFFING_NOTE, "--%s applies only to the sweep behind the figure",
                 of_sweeps[i]);
    if ((p->settings->power || p->settings->indicators) && !p->settings->config_path)
        tell(to, DUFFING_NOTE, "--power and --indicators apply only to a sweep");
    if (p->settings->backend >= BACKEND_GPU)
        tell(to, DUFFING_NOTE, "branches are followed on the CPU, which is faster at that");
    const phrase angles = binding_likely_angles(&grid);
    if (*angles.text)
        tell(to, DUFFING_NOTE,
             "the equation has an angle; with --angle %s each branch is listed once, and rotations "
             "are followed too",
             angles.text);
    if (p->model.code.conservative && p->model.kind->segmented)
        tell(to, DUFFING_NOTE,
             "the flow keeps its volume, so its cycles come in families; only equilibria are "
             "followed");
}

void follow_warn(const plan *p, const followed_table *t, const listener *to) {
    size_t stalled = 0;
    for (size_t i = 0; i < p->points; i++) {
        const int8_t reason = *results_int8(&t->rows, table_column_id(p, TABLE_REASON), i);
        stalled += reason == REASON_STALLED || reason == REASON_LIMIT;
    }
    if (stalled > 0)
        tell(to, DUFFING_WARNING,
             "%zu end%s of a %s could not be continued; duffing show has the places", stalled,
             plural(stalled), p->followed_count > 1 ? "curve" : "branch");
    if (t->overfull)
        tell(to, DUFFING_WARNING,
             "there are too many branches to follow all, as is usual in chaos, and some are left "
             "out; "
             "narrow the interval, or lower --max-period");
}
