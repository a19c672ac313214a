#include "study/follow/backdrop.h"

#include <math.h>
#include <stdlib.h>

#include "plan/config.h"
#include "plan/table.h"
#include "study/sweep.h"

#define AFFORDED_INSTRUCTIONS 2e11
#define FEWEST_POINTS 24 /* along an axis */

enum { SECTIONS = 200, PILOT_POINTS = 12 };

static int exponents_of(const plan *p) {
    return p->followed_count > 1 ? WITH_TWIN | WITH_JACOBIAN : 0;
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
    s->settle = s->skips_measures = true, s->exponents = 0, s->lyapunov = exponents_of(&grid);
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
    *out = (backdrop){.results = record.results, .steps = record.steps};
    settings_free(&s);
    return ok && fetch(file, out, why);
}

void backdrop_free(backdrop *b) {
    arrays_close(b->results);
}

/* What a point takes depends on its method and on when it settles, so a few are tried. */
static bool try_out(const reader *file, double *instructions, failure *why) {
    plan grid = table_grid(&file->plan);
    const size_t points = grid.followed_count > 1 ? PILOT_POINTS * PILOT_POINTS : PILOT_POINTS;
    value axes[MAX_FOLLOWED] = {0};
    for (int a = 0; a < grid.followed_count; a++) {
        const value *v = &grid.settings->parameters[grid.followed[a].id];
        axes[a] = (value){v->kind == VALUE_LOG_RANGE ? v->kind : VALUE_RANGE, PILOT_POINTS, v->from,
                          v->to, NULL};
    }
    backdrop pilot;
    const double *used = NULL;
    const bool ok =
        backdrop_run(file, axes, &pilot, why) &&
        arrays_get(pilot.results, grid.columns.at[COLUMN_METHOD].name, &used, NULL, NULL, why);
    grid.spec.lyapunov = exponents_of(&grid), *instructions = 0;
    for (size_t i = 0; ok && i < points; i++) {
        grid.spec.method = &methods[(int)used[i]];
        const kernel_order kernels = spec_kernels(&grid.spec, false, false);
        *instructions +=
            spec_instructions(&grid.spec, &kernels) * pilot.steps / (double)(points * points);
    }
    backdrop_free(&pilot);
    return ok;
}

bool backdrop_afford(const reader *file, size_t *counts, failure *why) {
    const bool chart = file->plan.followed_count > 1;
    double each = 0;
    if (!try_out(file, &each, why))
        return false;
    const double share =
        AFFORDED_INSTRUCTIONS / (each * (double)(counts[0] * (chart ? counts[1] : 1)));
    for (int a = 0; a <= chart; a++)
        counts[a] =
            (size_t)fmin((double)counts[a],
                         fmax((double)counts[a] * (chart ? sqrt(share) : share), FEWEST_POINTS));
    return true;
}
