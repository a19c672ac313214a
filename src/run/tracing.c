#include "run/tracing.h"

#include <math.h>
#include <stdlib.h>

#include "sweep/model.h"

/* In periods or segments. Chaos that outlasts the second is taken for an attractor. */
enum { CYCLE_TRACE = 8 * MAX_PERIOD, CLOUD_TRACE = 8192, LONGEST_FLOW_TRACE = 1 << 16 };

/* In e-folds. An orbit that starts exactly on a saddle stays there, but its neighbours leave. */
#define STABLE_GROWTH 5.0
#define LEAST_CONTRACTION 15.0

typedef struct {
    const recipe *sweep, *recipe;
    const results *results;
    size_t i;
    regime kind;
} trace;

/* The newest `count` sections, of which a flow may have fewer. */
static const double *last_sections(const trace *t, size_t *count) {
    const size_t n = (size_t)t->recipe->model->dimension;
    const double *first = results_doubles(t->results, DATASET_POINCARE, t->i + 1) - *count * n;
    for (; *count > 0 && isnan(*first); first += n)
        --*count;
    return first;
}

/* A trace that varies may still average to 0, as Lotka and Volterra's does. Then nothing attracts.
 */
static bool contracts(const trace *t, const outlook *o) {
    if (!isnan(o->damping))
        return true;
    double sum = 0;
    for (int i = 0; i < t->recipe->model->dimension; i++)
        sum += results_doubles(t->results, DATASET_SPECTRUM, t->i)[i];
    return sum * o->period * fmax(t->recipe->periods, recipe_length(t->sweep)) < -LEAST_CONTRACTION;
}

static bool learn_cycle(const scout *s, const trace *t) {
    if (t->kind != REGIME_PERIODIC && t->kind != REGIME_EQUILIBRIUM)
        return true;
    const int period = *results_int32(t->results, DATASET_PERIOD, t->i);
    size_t count = period ? (size_t)period : 1;
    const double *points =
        period ? last_sections(t, &count) : results_doubles(t->results, DATASET_STATE, t->i);
    if (atlas_knows(s->atlas, &(ending){points, false})) /* it has slid off a saddle */
        return true;
    const outlook o = model_outlook(t->recipe, &s->point);
    double size = fmax(*results_doubles(t->results, DATASET_AMPLITUDE, t->i), o.scale);
    for (int v = 0; v < t->recipe->model->dimension; v++)
        size = fmax(size, fabs(points[v]));
    const double growth =
        *results_doubles(t->results, DATASET_LYAPUNOV, t->i) * o.period * t->recipe->periods;
    return atlas_add_cycle(s->atlas, points, count, period, size,
                           growth < STABLE_GROWTH && contracts(t, &o));
}

static bool learn_cloud(const scout *s, const trace *t) {
    size_t count = CLOUD_TRACE;
    const double *points = last_sections(t, &count);
    const outlook o = model_outlook(t->recipe, &s->point);
    /* A torus may read as unclear, but it has at least not fallen onto a cycle. */
    const bool lasts = t->kind == REGIME_CHAOTIC ||
                       (s->on_torus && t->kind != REGIME_PERIODIC && t->kind != REGIME_EQUILIBRIUM);
    return count == 0 || atlas_add_cloud(s->atlas, points, count, lasts && contracts(t, &o));
}

static recipe trace_recipe(const recipe *sweep, bool cloud) {
    int periods = cloud ? CLOUD_TRACE : CYCLE_TRACE;
    if (sweep->model->flow) /* whose crossings may be far apart */
        periods = (int)fmax(periods, fmin(sweep->periods * (cloud ? 16.0 : 1), LONGEST_FLOW_TRACE));
    recipe r = recipe_onward(sweep, periods);
    r.poincare = cloud ? CLOUD_TRACE : MAX_PERIOD;
    r.lyapunov = sweep->model->typed ? WITH_TWIN | WITH_JACOBIAN : WITH_TWIN;
    return r;
}

bool tracing_run(solver *s, const recipe *sweep, const scout *scouts, size_t count, failure *why) {
    const bool cloud = scouts[0].ending.cloud;
    const recipe r = trace_recipe(sweep, cloud);
    results traced = {0};
    point *points = malloc(count * sizeof *points);
    for (size_t i = 0; points && i < count; i++)
        points[i] = scouts[i].point;
    bool ok = (points || NO_MEMORY(why)) && results_create(&traced, &r, count, why) &&
              solver_run(s, &r, points, count, &traced, why);
    for (size_t i = 0; ok && i < count; i++) {
        const trace t = {sweep, &r, &traced, i, (regime)*results_int8(&traced, DATASET_REGIME, i)};
        if (!atlas_knows(scouts[i].atlas, &scouts[i].ending))
            ok = (cloud ? learn_cloud : learn_cycle)(&scouts[i], &t) || NO_MEMORY(why);
    }
    results_free(&traced);
    free(points);
    return ok;
}
