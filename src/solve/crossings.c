#include "solve/crossings.h"

#include <math.h>

#include "solve/pauses.h"

static void plan_closing(detour *d, const pass *p) {
    detour_plan(d, p, &p->spec);
    job *j = &d->batch.job;
    j->begin = j->end, j->trajectory = 0;
}

size_t crossings_room(const pass *p) {
    detour d;
    plan_closing(&d, p);
    return detour_room(&d);
}

bool crossings_locate(detour *d, solver *s, const pass *p, const size_t *lanes, size_t count,
                      failure *why) {
    plan_closing(d, p);
    if (!detour_fill(d, s, p, lanes, count, pause_rows(p), why))
        return false;
    for (size_t i = 0; i < count && p->spec.method->adaptive; i++)
        lane_set(detour_lane(d, i), d->batch.job.own.progress, 1);
    return detour_run(d, s, why);
}

double crossing_time(const detour *d, size_t i, int age, int dimension) {
    const lane l = detour_lane(d, i);
    const int place = (int)fmod(lane_cell(l, l.row->crossings) - 1 - age, d->batch.job.sections);
    return lane_cell(l, l.row->ring + place * (KEPT_STATE + dimension) + KEPT_TIME);
}

void crossings_extend(const detour *d, size_t i, const pass *p, lane to, double more, int period,
                      const double *rest) {
    const int n = p->spec.model->dimension, first = to.row->sections;
    for (int age = 0; age < p->spec.poincare || age == 0; age++) {
        const double earlier = age >= more ? age - more : period - 1 - fmod(more - age - 1, period);
        if (rest && age < more)
            lane_set_rows(to, first + age * n, n, rest);
        else
            lane_copy(to, first + age * n, detour_lane(d, i), first + (int)earlier * n, n);
    }
}

double flow_position(const pass *p, lane l) {
    return p->spec.method->adaptive ? lane_cell(l, p->batch.job.own.reached) : p->batch.job.end;
}

void flow_extend_steps(const pass *p, lane l) {
    const int row = p->batch.job.own.accepted;
    if (p->spec.method->adaptive)
        lane_set(l, row,
                 lane_cell(l, row) * p->spec.periods / (flow_position(p, l) - p->spec.transient));
}
