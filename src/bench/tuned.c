#include "bench/tuned.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "base/timer.h"
#include "run/choice.h"
#include "run/solver.h"

/* The caller frees the settings, whatever the outcome. */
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
    const size_t tile = size_min(solver_tile(s, &p->recipe), p->points);
    point *points = malloc(tile * sizeof *points);
    results found = {0};
    bool ok = (points || NO_MEMORY(why)) && results_create(&found, &p->recipe, tile, why);
    for (size_t first = 0; ok && first < p->points; first += tile) {
        const size_t count = size_min(tile, p->points - first);
        for (size_t i = 0; i < count; i++)
            plan_point(p, first + i, &points[i]);
        ok = solver_run(s, &p->recipe, points, count, &found, why);
        for (size_t i = 0; ok && answers && i < count; i++) {
            const double *state = results_doubles(&found, DATASET_STATE, i);
            answers[first + i] =
                (answer){state[0], state[1], *results_doubles(&found, DATASET_LYAPUNOV, i)};
        }
    }
    results_free(&found);
    free(points);
    return ok;
}

bool tuned_run(backend *on, const sweep *s, answer *answers, timing *out, failure *why) {
    const double began = timer_now();
    settings chosen;
    plan p;
    solver own = {.backend = on, .monitor = monitor_create()};
    const bool ok = plan_sweep(s, on->host_threads, &chosen, &p, why) &&
                    (own.monitor || NO_MEMORY(why)) && solve_tiles(&own, &p, answers, why);
    *out = (timing){monitor_kernel_steps(own.monitor), monitor_kernel_seconds(own.monitor),
                    timer_now() - began};
    monitor_destroy(own.monitor);
    solver_free(&own);
    settings_free(&chosen);
    return ok;
}

bool tuned_takes_gpu(const sweep *s, int threads, bool *taken, failure *why) {
    settings chosen;
    plan p;
    crew opened = {0};
    bool ok = plan_sweep(s, threads, &chosen, &p, why);
    if (ok) {
        const workload work = choice_workload(&p);
        ok = choice_open(&p, &work, &(listener){0}, &opened, why);
    }
    *taken = ok && !opened.members[0]->in_place;
    crew_close(&opened);
    settings_free(&chosen);
    return ok;
}
