#include "solve/shot.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "base/array.h"
#include "base/portable.h"
#include "solve/method.h"

#define FORCED_LONGEST_STEP 0.25 /* periods */
#define FIRST_STEP 0x1p-8        /* periods, or of a flow's span */

bool shooter_open(shooter *s, const model *m, failure *why) {
    const bool map = m->kind->iterated;
    const kernel_order order = {.model = m->code.header,
                                .prebuilt = m->rules->prebuilt,
                                .method = methods[map ? METHOD_ITERATION : METHOD_DOP853].name,
                                .driver = map ? "map_shot" : NULL,
                                .dimension = m->dimension,
                                .features = WITH_JACOBIAN,
                                .adaptive = !map,
                                .shots = true};
    *s = (shooter){.model = m, .cpu = cpu_open(1, why)};
    return s->cpu && (s->kernels = cpu_kernels_for(s->cpu, &order, why));
}

void shooter_close(shooter *s) {
    if (s->cpu)
        s->cpu->close(s->cpu);
    *s = (shooter){0};
}

static int take(int *next, int rows) {
    *next += rows;
    return *next - rows;
}

/* The rows before the ring start at 0, unless they are inputs. */
static void lay_out_rows(shot_job *s, const model *m) {
    job_rows *row = &s->job.row;
    adaptive_rows *own = &s->job.own;
    const int n = m->dimension;
    int *const singles[] = {
        &row->step,      &s->from,        &s->until,         &s->longest,
        &own->proposal,  &s->leaps,       &s->leapt,         &s->swelling,
        &row->amplitude, &row->crossings, &own->fault,       &own->reached,
        &own->attempts,  &own->accepted,  &own->last_switch, &row->late_crossings};
    int *const vectors[] = {&row->state, &row->greatest, &own->slope, &own->relative,
                            &own->unit,  &s->least,      &s->most};
    int next = 0;
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        *singles[i] = take(&next, 1);
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = take(&next, n);
    row->coefficients = take(&next, m->lowered.coefficient_count);
    row->basis = own->lap = take(&next, n * n);
    own->bracket = take(&next, FAR_GUARDS + 2 * m->code.switches);
    own->peak_stage = take(&next, PEAK_STEP + KEPT_STATE + n);
    row->ring = take(&next, s->job.sections * (KEPT_STATE + n));
    s->log = take(&next, s->log_room * (LOG_STATE + n));
    row->count = next;
}

static shot_job job_for(const model *m, const shot_order *order) {
    shot_job s = {.job = {.features = WITH_JACOBIAN,
                          .angles = m->angles,
                          .sections = order->crossing_room > 0 ? order->crossing_room : 1,
                          .tolerance = order->tolerance},
                  .log_room = order->log_room,
                  .differentiates = order->differentiates,
                  .measures = order->measures,
                  .keeps_crossings = order->crossing_room > 0,
                  .most_attempts = order->most_attempts,
                  .escape = order->escape > 0 ? order->escape : INFINITY,
                  .most_crossings = order->most_crossings > 0 ? order->most_crossings : INT_MAX};
    lay_out_rows(&s, m);
    return s;
}

/* A lane of the one block. */
typedef struct {
    const shot_job *job;
    const model *model;
    double *first;
    size_t stride;
} place;

static double *cell(place p, int row) {
    return p.first + (size_t)row * p.stride;
}

static void write_rows(place p, int row, int count, const double *values) {
    for (int i = 0; i < count; i++)
        *cell(p, row + i) = values[i];
}

static void read_rows(place p, int row, int count, double *values) {
    for (int i = 0; i < count; i++)
        values[i] = *cell(p, row + i);
}

/* The shot's unit of time that the kernel calls a period. */
static double unit_of(const model *m, const shot *s) {
    return m->kind->segmented ? s->span : 1;
}

static void pack(place p, const shot *s, const double *coefficients) {
    const model *m = p.model;
    const job *j = &p.job->job;
    const bool flow = m->kind->segmented;
    const double unit = unit_of(m, s), from = s->from - floor(s->from);
    *cell(p, j->row.step) = flow ? s->span : model_period(m, s->at);
    *cell(p, p.job->from) = from;
    *cell(p, p.job->until) = from + s->span / unit;
    *cell(p, p.job->longest) = s->longest_step > 0 ? s->longest_step / unit
                               : flow              ? 1
                                                   : FORCED_LONGEST_STEP;
    *cell(p, j->own.proposal) = s->first_step > 0 ? s->first_step / unit : FIRST_STEP;
    write_rows(p, j->row.state, m->dimension, s->start);
    write_rows(p, j->row.greatest, m->dimension, s->size);
    write_rows(p, j->row.coefficients, m->lowered.coefficient_count, coefficients);
}

static void unpack_crossings(place p, shot *s) {
    const job *j = &p.job->job;
    const int n = p.model->dimension;
    s->crossed = (int)*cell(p, j->row.crossings);
    s->kept = !s->crossings ? 0 : s->crossed < j->sections ? s->crossed : j->sections;
    for (int k = 0; k < s->kept; k++) {
        const int number = s->crossed - s->kept + k;
        const int row = j->row.ring + number % j->sections * (KEPT_STATE + n);
        double *to = s->crossings + (ptrdiff_t)k * (1 + n);
        *to = p.model->kind->segmented ? *cell(p, row + KEPT_TIME)
                                       : number + 1 - *cell(p, p.job->from);
        read_rows(p, row + KEPT_STATE, n, to + 1);
    }
}

static void unpack_log(place p, shot *s) {
    const int width = LOG_STATE + p.model->dimension;
    for (int k = 0; s->log && k < s->steps && k < p.job->log_room; k++) {
        double *entry = s->log + (ptrdiff_t)k * width;
        read_rows(p, p.job->log + k * width, width, entry);
        entry[LOG_POSITION] = (entry[LOG_POSITION] - *cell(p, p.job->from)) * unit_of(p.model, s);
    }
}

static void unpack(place p, shot *s) {
    const job *j = &p.job->job;
    const int n = p.model->dimension;
    read_rows(p, j->row.state, n, s->end);
    read_rows(p, j->own.slope, n, s->slope);
    read_rows(p, j->own.lap, n * n, s->jacobian);
    read_rows(p, p.job->least, n, s->least);
    read_rows(p, p.job->most, n, s->most);
    s->amplitude = *cell(p, j->row.amplitude);
    s->attempts = (int)*cell(p, j->own.attempts), s->steps = (int)*cell(p, j->own.accepted);
    s->swelling = *cell(p, p.job->swelling);
    s->leaps = (int)*cell(p, p.job->leaps);
    s->sound = *cell(p, j->own.fault) == FAULT_NONE && s->steps > 0 && isfinite(*s->end);
    s->arrived = s->sound && *cell(p, j->own.reached) >= *cell(p, p.job->until) * (1 - 1e-14);
    unpack_crossings(p, s);
    unpack_log(p, s);
}

/* A spare lane has no period, and so stays idle. */
bool shooter_fire(const shooter *s, const shot_order *order, shot *shots, size_t count) {
    const model *m = s->model;
    const size_t lanes = (size_t)s->kernels->lanes;
    shot_job j = job_for(m, order);
    const size_t row_bytes = lanes * sizeof(double);
    double *block = j.job.data =
        aligned_alloc(64, ((size_t)j.job.row.count * row_bytes + 63) / 64 * 64);
    double coefficients[MAX_COEFFICIENTS];
    for (size_t first = 0; block && first < count; first += lanes) {
        shot *own = shots + first;
        const size_t filled = size_min(lanes, count - first);
        memset(block, 0, (size_t)j.log * row_bytes);
        for (size_t k = 0; k < filled; k++) {
            if (first + k == 0 || own[k].at != (own + k - 1)->at)
                m->rules->coefficients(m, own[k].at, coefficients);
            pack((place){&j, m, block + k, lanes}, &own[k], coefficients);
        }
        s->kernels->run_slice(&j.job, 0, false, NULL);
        for (size_t k = 0; k < filled; k++)
            unpack((place){&j, m, block + k, lanes}, &own[k]);
    }
    free(block);
    return block != NULL;
}
