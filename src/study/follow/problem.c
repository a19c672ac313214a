#include "study/follow/problem.h"

#include <math.h>

#include "base/portable.h"
#include "plan/table.h"

#define TOLERANCE 1e-11
#define LEAST_SIZE 0.1   /* of a variable's scale */
#define NEGLIGIBLE 1e-12 /* beside the largest variable */
#define NEAR_ZERO 0.01   /* of an interval: a constant counts as at least that large */
#define WIDEST_DIFFERENCE 0.01

void problem_make(problem *p, const plan *from, workshop *shop) {
    const settings *s = from->settings;
    *p = (problem){.plan = from,
                   .model = &from->model,
                   .shop = shop,
                   .effort = MOST_EFFORT,
                   .axis_count = from->followed_count,
                   .longest_period = table_longest_period(from),
                   .tolerance = s->tolerance > 0 ? fmin(s->tolerance, TOLERANCE) : TOLERANCE};
    plan_point(from, 0, &p->base);
    for (int a = 0; a < p->axis_count; a++)
        p->axes[a] = (interval){system_find_constant(from->model.system, from->followed[a].name),
                                &s->parameters[from->followed[a].id]};
}

problem problem_slice(const problem *whole, int along, double held) {
    problem slice = *whole;
    double *constants = POINT_CONSTANTS(slice.model, &slice.base);
    constants[whole->axes[!along].constant] = held;
    slice.axes[0] = whole->axes[along], slice.axis_count = 1;
    return slice;
}

static bool is_logarithmic(const interval *a) {
    return a->values->kind == VALUE_LOG_RANGE;
}

double interval_value(const interval *a, double place) {
    const double from = a->values->from, to = a->values->to;
    if (place == 0 || place == 1)
        return place == 0 ? from : to;
    return is_logarithmic(a) ? from * same_exp(place * same_log(to / from))
                             : from + place * (to - from);
}

double interval_place(const interval *a, double x) {
    const double from = a->values->from, to = a->values->to;
    return is_logarithmic(a) ? same_log(x / from) / same_log(to / from) : (x - from) / (to - from);
}

double interval_difference(const interval *a, double place, double share) {
    const double from = a->values->from, to = a->values->to;
    const double size = is_logarithmic(a)
                            ? 1 / fabs(same_log(to / from))
                            : fmax(fabs(interval_value(a, place)) / (to - from), NEAR_ZERO);
    return fmin(share * size, WIDEST_DIFFERENCE);
}

void problem_point(const problem *p, const double *places, point *out) {
    point_copy(p->model, out, &p->base);
    double *constants = POINT_CONSTANTS(p->model, out);
    for (int a = 0; a < p->axis_count; a++)
        constants[p->axes[a].constant] = interval_value(&p->axes[a], places[a]);
    model_derive(p->model, out);
}

void *problem_keep(const problem *p, void *memory) {
    if (!memory)
        p->shop->out_of_memory = true;
    return memory;
}

bool problem_is_given_up(const problem *p) {
    return p->shop->out_of_memory || monitor_stopped(p->shop->monitor);
}

bool problem_fire(const problem *p, const shot_order *order, shot *shots, size_t count) {
    if (problem_is_given_up(p))
        return false;
    if (!shooter_fire(&p->shop->shooter, order, shots, count))
        return problem_keep(p, NULL);
    double steps = 0;
    for (size_t i = 0; i < count; i++)
        steps += shots[i].attempts;
    monitor_add(p->shop->monitor, STEPS_TAKEN, steps);
    return true;
}

void problem_take_rates(const problem *p, shot *shots, size_t count) {
    const int n = p->model->dimension;
    for (shot *s = shots; s < shots + count; s++) {
        point at;
        point_copy(p->model, &at, s->at);
        point_start_at(&at, p->model, s->start);
        model_jacobian(p->model, &at, s->jacobian, s->end);
        s->sound = s->arrived = isfinite(matrix_norm(n, s->end) + matrix_norm(n * n, s->jacobian));
        model_wrap(p->model, at.start);
        s->swelling = 0, s->amplitude = fabs(*at.start);
        for (int i = 0; i < n; i++)
            s->least[i] = s->most[i] = s->start[i], s->slope[i] = 0;
        s->attempts = s->steps = s->leaps = s->crossed = s->kept = 0;
    }
}

void problem_sizes(const problem *p, const double *least, const double *most, double *size) {
    const int n = p->model->dimension;
    double largest = 0;
    for (int i = 0; i < n; i++) {
        size[i] = p->model->angles >> i & 1
                      ? FULL_TURN / 2
                      : fmax(fmax(fabs(least[i]), fabs(most[i])), LEAST_SIZE * p->scale[i]);
        largest = size[i] > largest ? size[i] : largest;
    }
    for (int i = 0; i < n; i++)
        if (!(size[i] > NEGLIGIBLE * largest) && !(p->scale[i] > 0))
            size[i] = largest > 0 ? largest : 1;
}

double problem_gap(const problem *p, const double *a, const double *b, const double *size) {
    double apart[MAX_MATRIX_DIM], widest = 0;
    for (int i = 0; i < p->model->dimension; i++)
        apart[i] = a[i] - b[i];
    model_wrap(p->model, apart);
    for (int i = 0; i < p->model->dimension; i++)
        widest = fabs(apart[i]) / size[i] <= widest ? widest : fabs(apart[i]) / size[i];
    return widest;
}
