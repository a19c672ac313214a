#include "solve/lane.h"

#include <math.h>
#include <string.h>

#include "solve/delaying.h"

#define LEAST_SIZE 0x1p-7 /* of a variable's greatest, as the adaptive kernels have it */

static void set_bits(lane l, int row, uint32_t bits) {
    const uint64_t wide = bits;
    const size_t size = scalar_size(l.precision);
    memcpy((char *)l.data + lane_place(l, row) * size,
           size == sizeof bits ? (const void *)&bits : &wide, size);
}

double trial_step(const trial *t, const run_spec *r) {
    return r->model->kind->segmented && !r->lap ? r->time / ((double)r->periods * t->steps)
                                                : t->forecast.period / t->steps;
}

double trial_measured_time(const trial *t, const run_spec *r) {
    return r->model->kind->segmented && !r->lap ? r->time : t->forecast.period * r->periods;
}

bool lane_pack(lane l, const trial *t, const run_spec *r) {
    const model *m = r->model;
    const point *p = t->point;
    double coefficients[MAX_COEFFICIENTS];
    const bool simplest = m->rules->coefficients(m, p, coefficients);
    lane_set(l, l.row->step, trial_step(t, r));
    if (m->kind->segmented)
        lane_set(l, l.row->early_step, r->early_time / fmax((double)r->transient * t->steps, 1));
    lane_set(l, l.row->scale, t->forecast.scale);
    lane_set(l, l.row->noise, p->noise);
    set_bits(l, l.row->member, p->member);
    for (int c = 0; c < m->lowered.coefficient_count; c++)
        lane_set(l, l.row->coefficients + c, coefficients[c]);
    for (int i = 0; i < m->dimension; i++)
        lane_set(l, l.row->state + i, p->start[i]);
    return simplest;
}

void lane_pack_past(lane l, const delay_rows *past, const trial *t, const run_spec *r) {
    const double *samples = POINT_PAST(r->model, t->point);
    lane_set(l, past->fault, delaying_fault(r, t));
    for (int k = 0; k < past->samples * r->model->dimension; k++)
        lane_set(l, past->given + k, isnan(*samples) ? NAN : samples[k]);
}

void lane_states(lane l, const model *m, int first, int stride, size_t count, double *to) {
    for (size_t k = 0; k < count; k++, first += stride, to += m->dimension) {
        for (int i = 0; i < m->dimension; i++)
            to[i] = lane_cell(l, first + i) + 0.0;
        if (m->angles && !isnan(to[0]))
            model_wrap(m, to);
    }
}

double lane_volume_growth(lane l, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += lane_cell(l, l.row->growth + i);
    return sum;
}

void lane_sizes(lane l, const run_spec *r, double *size) {
    const int n = r->model->dimension;
    double common = lane_cell(l, l.row->scale);
    for (int i = 0; i < n; i++) {
        size[i] = fabs(lane_cell(l, l.row->state + i));
        common = size[i] > common ? size[i] : common;
    }
    for (int i = 0; i < n; i++) {
        const double own = r->method->adaptive
                               ? fmax(size[i], LEAST_SIZE * lane_cell(l, l.row->greatest + i))
                               : common;
        size[i] = own > 0 ? own : 1;
    }
}
