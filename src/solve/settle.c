#include "solve/settle.h"

#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "solve/kink.h"

#define FIXED_STEP_PRECISION 1e-11
#define VANISHING 1e-3
#define RESOLVED 1e-8    /* a multiplier, as a share of the largest */
#define HELD 1e-5        /* one below this may be what a switch has left of a direction */
#define DIFFERENCES 1e-3 /* resolve none below this */

size_t settle_drop_lanes(size_t *lanes, size_t count) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (lanes[i] != NO_LANE)
            lanes[left++] = lanes[i];
    return left;
}

void settle_difference(const model *m, const double *a, const double *b, const double *size,
                       double *out) {
    for (int i = 0; i < m->dimension; i++)
        out[i] = a[i] - b[i];
    model_wrap(m, out);
    for (int i = 0; i < m->dimension; i++)
        out[i] /= size[i];
}

double settle_distance(const model *m, const double *a, const double *b, const double *size) {
    double apart[MAX_MATRIX_DIM];
    settle_difference(m, a, b, size, apart);
    return matrix_norm(m->dimension, apart);
}

double settle_precision(const run_spec *r) {
    return r->method->adaptive ? 30 * r->tolerance : FIXED_STEP_PRECISION;
}

double settle_residue(const run_spec *r) {
    return r->method->adaptive ? fmin(settle_precision(r), 3e-8) : 1e-8;
}

bool settle_correct(int n, const double *step, const double *size, double *x) {
    bool any = false;
    for (int i = 0; i < n; i++) {
        const double change = step[i] * size[i];
        const bool vanishes = fabs(x[i] + change) < VANISHING * fabs(change);
        x[i] = vanishes ? 0 : x[i] + change;
        any = any || vanishes;
    }
    return any;
}

bool settle_lies_on_kink(const pass *p, size_t k, const double *state, const double *size) {
    kink found;
    return p->spec.lyapunov &&
           kink_find(&p->spec, p->attempts[p->owner[k]].next.point, state, size, &found);
}

void settle_frame(const pass *p, lane l, frame *f, double *unit) {
    const int n = p->spec.model->dimension;
    const bool jacobians = p->spec.lyapunov & WITH_JACOBIAN;
    f->dimension = n, f->columns = jacobians ? n : 1;
    lane_get_rows(l, jacobians ? l.row->basis : l.row->twin, n * f->columns, f->basis);
    lane_get_rows(l, jacobians ? l.row->doublings : l.row->twin_doublings, f->columns,
                  f->doublings);
    for (int i = 0; i < n; i++) {
        unit[i] = p->spec.method->adaptive ? lane_cell(l, p->batch.job.own.unit + i) : 1;
        if (!jacobians)
            f->basis[i] = (f->basis[i] - lane_cell(l, l.row->state + i)) / unit[i];
    }
}

void settle_mark_lengths(const pass *p, lane l, int mark, int count, const double *lengths) {
    const int origin = p->spec.lyapunov & WITH_JACOBIAN ? l.row->origin : l.row->twin_origin;
    double largest = -INFINITY;
    for (int k = 0; k < count; k++) {
        if (mark == 0)
            lane_set(l, origin + k, lengths[k]);
        const double growth = lengths[k] - lane_cell(l, origin + k);
        largest = isfinite(growth) && growth > largest ? growth : largest;
    }
    lane_set(l, l.row->marks + mark, largest);
}

void settle_mark(const pass *p, lane l, int mark, const frame *f) {
    double lengths[MAX_MATRIX_DIM];
    for (int k = 0; k < f->columns; k++)
        lengths[k] = frame_length(f, k);
    settle_mark_lengths(p, l, mark, f->columns, lengths);
}

bool settle_growths(const pass *p, const multiplier_list *found, double log_determinant,
                    double *growths) {
    const model *m = p->spec.model;
    const int wanted = p->spec.lyapunov & WITH_JACOBIAN ? m->dimension : p->spec.lyapunov != 0;
    double least = p->spec.lyapunov & WITH_JACOBIAN ? 1e-100 : DIFFERENCES;
    for (int i = 0; i < wanted; i++) {
        const double modulus = stability_modulus(found, i);
        const bool resolved = modulus > least;
        if (m->code.leaps ? !(resolved && modulus > HELD) : !resolved && (i == 0 || i < wanted - 1))
            return false;
        growths[i] = resolved ? same_log(modulus) : log_determinant;
        log_determinant -= growths[i];
        least = i == 0 ? modulus * (p->spec.method == &methods[METHOD_ROSENBROCK] ? HELD : RESOLVED)
                       : least;
    }
    return true;
}

void settle_point(pass *p, size_t k, const double *growths, double time, settlement s) {
    attempt *a = &p->attempts[p->owner[k]];
    const lane l = pass_lane(p, k);
    const double times = trial_measured_time(&a->next, &p->spec) / time;
    for (int i = 0; p->spec.lyapunov & WITH_JACOBIAN && i < p->spec.model->dimension; i++)
        lane_set(l, l.row->growth + i, growths[i] * times);
    if (p->spec.lyapunov)
        lane_set(l, l.row->twin_growth, growths[0] * times);
    a->settled = s, a->ended = true;
}

static bool is_lost(const pass *p, lane l) {
    return isnan(lane_cell(l, l.row->state)) ||
           (p->spec.method->adaptive && lane_cell(l, p->batch.job.own.fault) != FAULT_NONE);
}

/* A flow's lane may have got to the end of its run before it could pause. */
static size_t list_under_way(pass *p, size_t *lanes) {
    size_t count = 0;
    for (size_t k = 0; k < pass_lanes(p); k++) {
        attempt *a = &p->attempts[p->owner[k]];
        if (pass_is_spare(p, k) || a->ended)
            continue;
        const lane l = pass_lane(p, k);
        a->ended = is_lost(p, l);
        if (!a->ended && a->next.point->noise == 0 &&
            !(p->spec.method->adaptive && lane_cell(l, p->batch.job.own.progress) == 1))
            lanes[count++] = k;
    }
    return count;
}

bool settle_batch(solver *s, pass *p, failure *why) {
    static settle_search *const searches[MODEL_KINDS][3] = {
        [MODEL_FORCED] = {settle_forced_cycles},
        [MODEL_FLOW] = {settle_equilibria, settle_flow_cycles},
        [MODEL_MAP] = {settle_forced_cycles}};
    size_t *lanes = malloc(pass_lanes(p) * sizeof *lanes);
    bool ok = lanes || NO_MEMORY(why);
    for (settle_search *const *search = searches[p->spec.model->kind->id]; ok && *search; search++)
        ok = (*search)(s, p, lanes, list_under_way(p, lanes), why);
    free(lanes);
    return ok;
}
