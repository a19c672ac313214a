#include "bench/tuned.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "base/timer.h"
#include "solve/solver.h"
#include "study/devices.h"

/* The caller frees the settings and the plan, whatever the outcome. */
static bool plan_sweep(const sweep *s, int threads, settings *chosen, plan *p, failure *why) {
    phrase omega = {0};
    phrase_add(&omega, "%g:%g:%zu", LOWEST_OMEGA, HIGHEST_OMEGA, s->points);
    const short_text periods = text_number(s->periods), steps = text_number(SWEEP_STEPS);
    const short_text thread_count = text_number(threads);
    const char *const words[][2] = {{"omega", omega.text},
                                    {"transient", "0"},
                                    {"periods", periods.text},
                                    {"steps", s->mode.automatic_steps ? "auto" : steps.text},
                                    {"lyapunov", s->mode.both ? "both" : "twin"},
                                    {"precision", s->mode.single ? "single" : "double"},
                                    {"settle", "off"},
                                    {"poincare", "0"},
                                    {"trajectory", "0"},
                                    {"threads", thread_count.text}};
    settings_init(chosen);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!settings_set(chosen, option_find(words[i][0]), words[i][1], why))
            return FAIL_AT(why, "--%s %s: ", words[i][0], words[i][1]);
    return plan_make(p, chosen, why);
}

static bool solve_tiles(solver *s, const plan *p, answer *answers, failure *why) {
    const size_t tile = size_min(solver_tile(s, &p->spec), p->points);
    const point_list points = points_create(&p->model, tile);
    results found = {0};
    bool ok = (points.first || NO_MEMORY(why)) && results_create(&found, &p->spec, tile, why);
    for (size_t first = 0; ok && first < p->points; first += tile) {
        const size_t count = size_min(tile, p->points - first);
        for (size_t i = 0; i < count; i++)
            plan_point(p, first + i, points_at(points, i));
        ok = solver_run(s, &p->spec, points, count, &found, why);
        for (size_t i = 0; ok && answers && i < count; i++) {
            const double *state = results_doubles(&found, COLUMN_STATE, i);
            answers[first + i] =
                (answer){state[0], state[1], *results_doubles(&found, COLUMN_LYAPUNOV, i)};
        }
    }
    results_free(&found);
    free(points.first);
    return ok;
}

bool tuned_run(backend *on, const sweep *s, answer *answers, timing *out, failure *why) {
    const double began = timer_now();
    settings chosen;
    plan p = {0};
    solver own = {.backend = on, .monitor = monitor_create()};
    const bool ok = plan_sweep(s, on->host_threads, &chosen, &p, why) &&
                    (own.monitor || NO_MEMORY(why)) && solve_tiles(&own, &p, answers, why);
    *out = (timing){monitor_read(own.monitor, STEPS_TAKEN), monitor_read(own.monitor, SECONDS_BUSY),
                    timer_now() - began};
    monitor_destroy(own.monitor);
    solver_free(&own);
    plan_free(&p);
    settings_free(&chosen);
    return ok;
}

bool tuned_takes_gpu(const sweep *s, int threads, bool *taken, failure *why) {
    settings chosen;
    plan p = {0};
    device_set opened = {0};
    bool ok = plan_sweep(s, threads, &chosen, &p, why);
    if (ok) {
        const workload work = workload_of(&p);
        ok = devices_open(&p, &work, NULL, &(listener){0}, &opened, why);
    }
    *taken = ok && !opened.members[0]->in_place;
    devices_close(&opened);
    plan_free(&p);
    settings_free(&chosen);
    return ok;
}
