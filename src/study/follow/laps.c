#include "study/follow/laps.h"

#include <math.h>
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "plan/table.h"
#include "solve/solver.h"

#define INSTANT 1e-30 /* the time for which an equilibrium is run */
#define RETURNED 1e-5 /* of each variable's size */

enum { MOST_LAPS = 1024 };

typedef struct {
    const problem *problem;
    settings settings; /* a shallow copy */
    plan sweep;
    solver solver;
    double *measures;
    size_t count;
    const solution *rows[MOST_LAPS];
    size_t places[MOST_LAPS];
    point_list points;
} lap_set;

static bool plan_laps(lap_set *l, failure *why) {
    settings *s = &l->settings;
    *s = *l->problem->plan->settings;
    s->follow = s->max_period = s->exponents = s->lyapunov = 0,
    s->target_error = s->power_limit = s->dt = 0;
    s->power = s->indicators = s->chained = NULL;
    s->method = 1 + METHOD_DOP853, s->steps = AUTOMATIC, s->precision = PRECISION_DOUBLE;
    s->tolerance = l->problem->tolerance, s->time = l->problem->plan->spec.time;
    return plan_make(&l->sweep, s, why);
}

static void take_measures(const lap_set *l, const results *found, size_t i) {
    const solution *s = l->rows[i];
    const bool returned = problem_gap(l->problem, results_doubles(found, COLUMN_STATE, i),
                                      node_of(s, 0), s->size) < RETURNED;
    double *to = l->measures + l->places[i] * (size_t)l->sweep.model.measures.count;
    for (column_id id = 0; id < found->columns->count; id++)
        if (found->columns->at[id].role == ROLE_MEASURE)
            to[found->columns->at[id].measure] = returned ? *results_doubles(found, id, i) : NAN;
}

static bool run_laps(lap_set *l, int periods, failure *why) {
    run_spec r = spec_round_cycle(&l->sweep.spec, periods);
    results found = {0};
    r.earlier_periods = 0;
    for (size_t i = 0; i < l->count; i++) {
        point *at = points_at(l->points, i);
        problem_point(l->problem, l->rows[i]->z, at);
        point_start_at(at, r.model, node_of(l->rows[i], 0));
        at->steps = AUTOMATIC,
        at->duration = l->rows[i]->periods > 0 ? l->rows[i]->found.time : INSTANT;
    }
    const bool ok = l->count == 0 || (results_create(&found, &r, l->count, why) &&
                                      solver_run(&l->solver, &r, l->points, l->count, &found, why));
    for (size_t i = 0; ok && i < l->count; i++)
        take_measures(l, &found, i);
    results_free(&found);
    l->count = 0;
    return ok;
}

/* A flow's all count as one period. */
static bool run_period(lap_set *l, const atlas *from, int periods, failure *why) {
    size_t place = 0;
    for (const branch *b = from->branches; b < from->branches + from->count; b++)
        for (size_t i = 0; i < branch_count(b); i++, place++) {
            if (periods != (l->sweep.model.kind->segmented ? 1 : branch_row(b, i)->periods))
                continue;
            l->rows[l->count] = branch_row(b, i), l->places[l->count++] = place;
            if (l->count == MOST_LAPS && !run_laps(l, periods, why))
                return false;
        }
    return run_laps(l, periods, why);
}

bool laps_measure(const problem *p, const atlas *from, int threads, double *measures,
                  failure *why) {
    lap_set *l = allocated(calloc(1, sizeof *l), why);
    if (!l)
        return false;
    l->problem = p, l->measures = measures, l->solver.monitor = p->shop->monitor;
    bool ok = plan_laps(l, why) && (l->solver.backend = cpu_open(threads, why)) &&
              allocated((l->points = points_create(p->model, MOST_LAPS)).first, why);
    for (int periods = 1; ok && periods <= MAX_PERIOD; periods++)
        ok = run_period(l, from, periods, why);
    solver_free(&l->solver);
    if (l->solver.backend)
        l->solver.backend->close(l->solver.backend);
    free(l->points.first);
    plan_free(&l->sweep);
    free(l);
    return ok;
}
