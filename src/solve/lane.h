/* One point's place in a job: how its inputs go in, and how its rows are read. */
#pragma once

#include "solve/steps.h"

typedef struct {
    void *data;
    size_t first;  /* the point's entry in row 0 of its group's block */
    size_t stride; /* from row to row */
    int precision;
    const job_rows *row;
} lane;

/* Everything in a job that follows from the spec alone. It points to the marks. */
job lane_job(const run_spec *r, const mark_list *marks);

/* One run of a point. */
typedef struct {
    const point *point;
    forecast forecast;
    int steps;
    const method *method;
    int cuts; /* of its length: see target.h */
    int ring; /* that its steps need: see delaying.h */
} trial;

double trial_step(const trial *t, const run_spec *r);
double trial_measured_time(const trial *t, const run_spec *r);

/* Returns whether the model's simplest form can run the point. */
bool lane_pack(lane l, const trial *t, const run_spec *r);

/* And the further rows of an equation with delays. */
void lane_pack_past(lane l, const delay_rows *past, const trial *t, const run_spec *r);

static inline size_t lane_place(lane l, int row) {
    return l.first + (size_t)row * l.stride;
}

static inline double lane_cell(lane l, int row) {
    if (l.precision == PRECISION_SINGLE)
        return ((const float *)l.data)[lane_place(l, row)];
    return ((const double *)l.data)[lane_place(l, row)];
}

/* Lane k counts through all groups. */
static inline lane batch_lane(const batch *b, size_t k) {
    const size_t width = (size_t)b->group_size;
    return (lane){b->job.data, k / width * (size_t)b->host_rows * width + k % width, width,
                  b->kernels.precision, &b->job.row};
}

static inline void lane_set(lane l, int row, double x) {
    if (l.precision == PRECISION_SINGLE)
        ((float *)l.data)[lane_place(l, row)] = (float)x;
    else
        ((double *)l.data)[lane_place(l, row)] = x;
}

static inline void lane_copy(lane to, int to_row, lane from, int from_row, int rows) {
    for (int k = 0; k < rows; k++)
        lane_set(to, to_row + k, lane_cell(from, from_row + k));
}

static inline void lane_get_rows(lane l, int row, int rows, double *values) {
    for (int k = 0; k < rows; k++)
        values[k] = lane_cell(l, row + k);
}

static inline void lane_set_rows(lane l, int row, int rows, const double *values) {
    for (int k = 0; k < rows; k++)
        lane_set(l, row + k, values[k]);
}

/* The sum of the growths of its n basis vectors. */
double lane_volume_growth(lane l, int n);

/* What a change of each variable is to be measured against. */
void lane_sizes(lane l, const run_spec *r, double *size);

/* `count` states with their angles wrapped, of which state k starts in row `first + k stride`. */
void lane_states(lane l, const model *m, int first, int stride, size_t count, double *to);
