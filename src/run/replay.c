#include "run/replay.h"

#include <math.h>

#include "backend/cpu.h"
#include "base/portable.h"
#include "run/solver.h"

static bool read_point(const reader *file, size_t index, point *out, failure *why) {
    double steps = 0;
    plan_point(&file->plan, index, out);
    if (!reader_range(file, DATASET_STEPS, index, 1, &steps, why))
        return false;
    out->steps = (int)steps;
    if (out->steps == 0)
        return FAIL(why, "that point of %s is still pending", file->path);
    return out->steps % file->plan.recipe.samples == 0 ||
           FAIL(why, "%s is damaged: its steps do not fit its config", file->path);
}

bool replay_point(const reader *file, size_t index, point *out, failure *why) {
    const plan *p = &file->plan;
    size_t chain = 0, link = 0;
    double end[MAX_DIM] = {NAN};
    plan_locate(p, index, &chain, &link);
    if (!read_point(file, index, out, why) ||
        (link > 0 &&
         !reader_range(file, DATASET_STATE, plan_chain_index(p, chain, link - 1), 1, end, why)))
        return false;
    if (!isnan(end[0]))
        point_start_at(out, &p->model, end);
    for (int block = 0; isnan(end[0]) && block < plan_start_blocks(p); block++) {
        uint32_t words[4];
        same_philox(p->recipe.seed, out->member, (uint64_t)block, words);
        plan_scatter(p, block, words, out);
    }
    return true;
}

bool replay_point_onward(const reader *file, size_t index, point *out, failure *why) {
    double end[MAX_DIM];
    if (!read_point(file, index, out, why) ||
        !reader_range(file, DATASET_STATE, index, 1, end, why))
        return false;
    point_start_at(out, &file->plan.model, end);
    return true;
}

bool replay_run(const recipe *r, const point *points, size_t count, results *out, failure *why) {
    if (!results_create(out, r, count, why))
        return false;
    solver s = {.backend = cpu_open_best(0, why)};
    if (!s.backend)
        return false;
    const bool ok = solver_run(&s, r, points, count, out, why);
    solver_free(&s);
    s.backend->close(s.backend);
    return ok;
}
