#include "study/tracing.h"

#include <math.h>
#include <stdlib.h>

#include "model/model.h"

/* In periods or segments. Chaos that outlasts the second is taken for an attractor. */
enum { CYCLE_TRACE = 8 * MAX_PERIOD, CLOUD_TRACE = 8192, LONGEST_FLOW_TRACE = 1 << 16 };

/* In e-folds. An orbit that starts exactly on a saddle stays there, but its neighbours leave. */
#define STABLE_GROWTH 5.0
#define LEAST_CONTRACTION 15.0

typedef struct {
    const run_spec *sweep, *spec;
    const results *results;
    size_t i;
    regime kind;
} trace;

/* The newest `count` sections, of which a flow may have fewer. */
static const double *last_sections(const trace *t, size_t *count) {
    const size_t n = (size_t)t->spec->model->dimension;
    const double *first = results_doubles(t->results, COLUMN_POINCARE, t->i + 1) - *count * n;
    for (; *count > 0 && isnan(*first); first += n)
        --*count;
    return first;
}

/* A trace that varies may average to 0, as Lotka and Volterra's does. Then nothing attracts. */
static bool contracts(const trace *t, const forecast *o) {
    if (!isnan(o->damping) || t->spec->model->exponents < t->spec->model->dimension)
        return true;
    double sum = 0;
    for (int i = 0; i < t->spec->model->dimension; i++)
        sum += results_doubles(t->results, COLUMN_SPECTRUM, t->i)[i];
    return sum * o->period * fmax(t->spec->periods, spec_length(t->sweep)) < -LEAST_CONTRACTION;
}

static bool learn_cycle(const seed *s, const trace *t) {
    if (t->kind != REGIME_PERIODIC && t->kind != REGIME_EQUILIBRIUM)
        return true;
    const int period = *results_int32(t->results, COLUMN_PERIOD, t->i);
    size_t count = period ? (size_t)period : 1;
    const double *points =
        period ? last_sections(t, &count) : results_doubles(t->results, COLUMN_STATE, t->i);
    if (limit_sets_knows(s->known, &(ending){points, false})) /* it has slid off a saddle */
        return true;
    const forecast o = spec_forecast(t->spec, &s->point);
    double size = fmax(*results_doubles(t->results, COLUMN_AMPLITUDE, t->i), o.scale);
    for (int v = 0; v < t->spec->model->dimension; v++)
        size = fmax(size, fabs(points[v]));
    const double time = o.period * t->spec->periods;
    double growth = *results_doubles(t->results, COLUMN_LYAPUNOV, t->i) * time;
    /* Along a flow's cycle the distance follows the speed, which near a saddle spans many e-folds.
     * The error bar shows that, beyond the one e-fold that it always has. */
    if (period > 0 && t->spec->model->kind->segmented)
        growth -= *results_doubles(t->results, COLUMN_LYAPUNOV_ERROR, t->i) * time - 1;
    return limit_sets_add_cycle(s->known, points, count, period, size,
                                growth < STABLE_GROWTH && contracts(t, &o));
}

static bool learn_cloud(const seed *s, const trace *t) {
    size_t count = CLOUD_TRACE;
    const double *points = last_sections(t, &count);
    const forecast o = spec_forecast(t->spec, &s->point);
    /* A torus may read as unclear, but it has at least not fallen onto a cycle. */
    const bool lasts = t->kind == REGIME_CHAOTIC ||
                       (s->on_torus && t->kind != REGIME_PERIODIC && t->kind != REGIME_EQUILIBRIUM);
    return count == 0 || limit_sets_add_cloud(s->known, points, count, lasts && contracts(t, &o));
}

run_spec tracing_spec(const run_spec *sweep, int periods) {
    run_spec r = spec_onward(sweep, periods);
    r.lyapunov = sweep->model->built_in ? 0 : WITH_TWIN | WITH_JACOBIAN;
    return r;
}

static run_spec trace_spec(const run_spec *sweep, bool cloud) {
    int periods = cloud ? CLOUD_TRACE : CYCLE_TRACE;
    if (sweep->model->kind->segmented) /* whose crossings may be far apart */
        periods = (int)fmax(periods, fmin(sweep->periods * (cloud ? 16.0 : 1), LONGEST_FLOW_TRACE));
    run_spec r = tracing_spec(sweep, periods);
    r.poincare = cloud ? CLOUD_TRACE : MAX_PERIOD;
    r.lyapunov |= WITH_TWIN;
    return r;
}

bool tracing_run(solver *s, const run_spec *sweep, const seed *seeds, size_t count, failure *why) {
    const bool cloud = seeds[0].ending.cloud;
    const run_spec r = trace_spec(sweep, cloud);
    results traced = {0};
    point *points = malloc(count * sizeof *points);
    for (size_t i = 0; points && i < count; i++)
        points[i] = seeds[i].point;
    bool ok = (points || NO_MEMORY(why)) && results_create(&traced, &r, count, why) &&
              solver_run(s, &r, points_in(points), count, &traced, why);
    for (size_t i = 0; ok && i < count; i++) {
        const trace t = {sweep, &r, &traced, i, (regime)*results_int8(&traced, COLUMN_REGIME, i)};
        if (!limit_sets_knows(seeds[i].known, &seeds[i].ending))
            ok = (cloud ? learn_cloud : learn_cycle)(&seeds[i], &t) || NO_MEMORY(why);
    }
    results_free(&traced);
    free(points);
    return ok;
}
