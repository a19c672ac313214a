#include "study/follow/backdrop.h"

#include <math.h>
#include <stdlib.h>

#include "plan/config.h"
#include "plan/table.h"
#include "study/devices.h"
#include "study/sweep.h"

#define AFFORDED_INSTRUCTIONS 2e11
#define SETTLING_GAIN 3
#define FEWEST_POINTS 24 /* along an axis */

enum { SECTIONS = 200 };

void backdrop_afford(const reader *file, size_t *counts) {
    const plan grid = table_grid(&file->plan);
    const workload work = workload_of(&grid);
    const bool chart = grid.followed_count > 1;
    const double each =
        work.steps / (double)grid.points * work.instructions / (chart ? SETTLING_GAIN : 1);
    const double share =
        AFFORDED_INSTRUCTIONS / (each * (double)(counts[0] * (chart ? counts[1] : 1)));
    for (int a = 0; a < grid.followed_count; a++)
        counts[a] =
            (size_t)fmin((double)counts[a],
                         fmax((double)counts[a] * (chart ? sqrt(share) : share), FEWEST_POINTS));
}

static bool set_value(settings *s, int id, const value *v, failure *why) {
    phrase own = {0}, text = {0};
    phrase_add(&own, "%s", s->names[id]);
    phrase_add(&text, "%s", text_number(v->from).text);
    if (v->kind != VALUE_SINGLE)
        phrase_add(&text, ":%s:%zu%s", text_number(v->to).text, v->count,
                   v->kind == VALUE_LOG_RANGE ? ":log" : "");
    return settings_set_parameter(s, own.text, text.text, why);
}

static bool turn_into_sweep(const reader *file, const value *axes, settings *s, failure *why) {
    const plan grid = table_grid(&file->plan);
    const bool chart = grid.followed_count > 1;
    s->follow = s->max_period = s->ensemble = s->trajectory = 0, s->spread = s->target_error = 0;
    s->poincare = chart ? 0 : (int)fmax(fmin(SECTIONS, grid.spec.periods / 2.0), 1);
    s->settle = true, s->lyapunov = chart ? WITH_TWIN | WITH_JACOBIAN : 0;
    s->time = grid.model.kind->segmented ? grid.spec.time : 0;
    free(s->chained), s->chained = NULL;
    bool ok = true;
    for (int id = 0; ok && id < s->parameter_count; id++) {
        const value *v = &s->parameters[id];
        const axis *a = plan_axis(&grid, id);
        if (a && (axis_is_start(a) || id == PARAMETER_NOISE))
            ok = set_value(s, id, &(value){VALUE_SINGLE, 1, value_at(v, 0), 0, NULL}, why);
    }
    for (int a = 0; ok && a < grid.followed_count; a++)
        ok = set_value(s, settings_find_parameter(s, grid.followed[a].name), &axes[a], why);
    return ok;
}

static bool fetch(const reader *file, backdrop *b, failure *why) {
    const size_t *shape = NULL;
    if (!arrays_get(b->results, "regime", &b->regime, NULL, NULL, why) ||
        !arrays_get(b->results, "period", &b->period, NULL, NULL, why) ||
        !arrays_get(b->results, "status", &b->status, NULL, NULL, why))
        return false;
    if (file->plan.followed_count > 1)
        return true;
    if (!arrays_get(b->results, "poincare", &b->poincare, NULL, &shape, why))
        return false;
    b->sections = shape[1];
    return true;
}

bool backdrop_run(const reader *file, const value *axes, backdrop *out, failure *why) {
    settings s;
    run_record record = {0};
    settings_init(&s);
    const bool ok = config_parse(&s, file->config, "config", why) &&
                    turn_into_sweep(file, axes, &s, why) &&
                    run_sweep(&s, store_in_memory, NULL, &(listener){0}, &record, why);
    *out = (backdrop){.results = record.results};
    settings_free(&s);
    return ok && fetch(file, out, why);
}

void backdrop_free(backdrop *b) {
    arrays_close(b->results);
}
