#include "study/replay.h"

#include <math.h>

#include "backend/cpu/cpu.h"
#include "solve/solver.h"
#include "solve/target.h"

enum { STEPS_IN_ADAPTIVE_STEP = 8 }; /* of RK4, roughly */

static bool read_steps(const reader *file, size_t index, point *out, failure *why) {
    double steps = 0, used = out->method;
    if (!reader_range(file, COLUMN_STEPS, index, 1, &steps, why) ||
        (file->plan.spec.automatic && !reader_range(file, COLUMN_METHOD, index, 1, &used, why)))
        return false;
    out->steps = (int)steps;
    if (out->steps == 0)
        return FAIL(why, "that point of %s is still pending", file->path);
    out->method = (int)used;
    /* An adaptive method takes no notice of them. To a figure they tell the cost, and the detail.
     */
    if (methods[out->method].adaptive)
        out->steps = steps_round_up(STEPS_IN_ADAPTIVE_STEP * steps);
    return out->steps % file->plan.spec.samples == 0 ||
           FAIL(why, "%s is damaged: its steps do not fit its config", file->path);
}

run_spec replay_spec(const reader *file, size_t index, double time_run) {
    const run_spec *whole = &file->plan.spec;
    point p;
    plan_point(&file->plan, index, &p);
    run_spec r = *whole;
    for (int cuts = 1; cuts < target_pilot(whole); cuts++) {
        const run_spec shorter = target_spec(whole, cuts);
        if (fabs(spec_duration(&shorter, &p) - time_run) <= 1e-12 * time_run)
            r = shorter;
    }
    r.planned = 0, r.target = 0, r.settles = false;
    return r;
}

bool replay_point(const reader *file, size_t index, point *out, failure *why) {
    const plan *p = &file->plan;
    size_t chain = 0, link = 0;
    double end[MAX_DIM + MAX_CONSTANTS] = {NAN}, ending = STATUS_OK;
    plan_locate(p, index, &chain, &link);
    const size_t before = link > 0 ? plan_chain_index(p, chain, link - 1) : 0;
    if (link > 0 && !(reader_range(file, column_handed_on(&p->model), before, 1, end, why) &&
                      reader_range(file, COLUMN_STATUS, before, 1, &ending, why)))
        return false;
    plan_point_after(p, index, ending == STATUS_STOPPED ? NULL : end, out);
    return read_steps(file, index, out, why);
}

bool replay_point_onward(const reader *file, size_t index, point *out, failure *why) {
    plan_point(&file->plan, index, out);
    return read_steps(file, index, out, why) &&
           reader_range(file, COLUMN_STATE, index, 1, out->start, why);
}

bool replay_run(const run_spec *r, const point *points, size_t count, results *out, failure *why) {
    if (!results_create(out, r, count, why))
        return false;
    solver s = {.backend = cpu_open(0, why)};
    if (!s.backend)
        return false;
    const bool ok = solver_run(&s, r, points_in(points), count, out, why);
    solver_free(&s);
    s.backend->close(s.backend);
    return ok;
}
