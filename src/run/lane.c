#include "run/lane.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "analysis/error_bar.h"
#include "analysis/regime.h"
#include "base/portable.h"

#define ESCAPE_SIZE 1e100

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

static int take(int *next, int rows) {
    *next += rows;
    return *next - rows;
}

static job_rows lay_out_rows(const job *j, const recipe *r) {
    const bool flow = r->model->flow;
    const int n = r->model->dimension, matrix = j->features & WITH_JACOBIAN ? n * n : 0;
    job_rows row;
    int next = 0;
    row.step = take(&next, 1);
    row.early_step = take(&next, flow);
    row.noise = take(&next, 1);
    row.member = take(&next, 1);
    row.scale = take(&next, 1);
    row.coefficients = take(&next, r->model->coefficient_count);
    row.state = take(&next, n);
    row.inputs_end = next;
    row.error = take(&next, 1);
    row.size = take(&next, 1);
    row.stiffness_max = take(&next, 1);
    row.stiffness_sum = take(&next, 1);
    row.trace_sum = take(&next, 1);
    row.probe_weight = take(&next, 1);
    row.amplitude = take(&next, 1);
    row.speed = take(&next, 1);
    row.period = take(&next, 1);
    row.twin_growth = take(&next, 1);
    row.growth = take(&next, n);
    row.marks = take(&next, j->features ? j->mark_count : 0);
    row.monodromy = take(&next, flow ? 0 : matrix);
    row.closing = next;
    row.trajectory = take(&next, j->trajectory * j->samples * n);
    row.outputs_end = next + most(r->poincare, flow) * n;
    row.sections = take(&next, j->sections * n);
    row.ring = take(&next, flow ? j->sections * (n + 2) : 0);
    row.cycle = take(&next, j->cycle * matrix);
    row.closing_end = next;
    row.twin = take(&next, n);
    row.twin_doublings = take(&next, 1);
    row.twin_origin = take(&next, 1);
    row.peak = take(&next, 3);
    row.crossings = take(&next, 1);
    row.late_crossings = take(&next, 1);
    row.echo = take(&next, n);
    row.basis = take(&next, matrix);
    row.doublings = take(&next, n);
    row.origin = take(&next, n);
    row.count = next;
    return row;
}

job lane_job(const recipe *r, const mark_list *marks) {
    const int length = recipe_length(r);
    job j = {.marks = marks->period,
             .seed = r->seed,
             .features = r->lyapunov,
             .window = steps_window(r),
             .angles = r->model->angles,
             .transient = r->transient,
             .periods = length,
             .mark_count = marks->count,
             /* Watching for peaks slows the steps, so it gets a small share of a short run. */
             .closing = least(r->periods, least(MAX_PERIOD, most(8, length / 16))),
             .sections = most(r->poincare, least(length, 2 * MAX_PERIOD)),
             .cycle = r->lyapunov & WITH_JACOBIAN ? least(MAX_PERIOD, most(1, length / 2)) : 0,
             .trajectory = r->trajectory,
             .samples = r->samples};
    j.watched = j.closing;
    if (r->model->flow) {
        j.closing = least(r->periods, most(8, r->periods / 8));
        j.watched = r->poincare > 0 ? r->periods : j.closing;
        j.sections = most(r->poincare, 2 * MAX_PERIOD);
        j.cycle = 0;
    }
    j.row = lay_out_rows(&j, r);
    return j;
}

static size_t place_of(lane l, int row) {
    return l.first + (size_t)row * l.stride;
}

static double cell(lane l, int row) {
    if (l.precision == PRECISION_SINGLE)
        return ((const float *)l.data)[place_of(l, row)];
    return ((const double *)l.data)[place_of(l, row)];
}

static void set(lane l, int row, double x) {
    if (l.precision == PRECISION_SINGLE)
        ((float *)l.data)[place_of(l, row)] = (float)x;
    else
        ((double *)l.data)[place_of(l, row)] = x;
}

static void set_bits(lane l, int row, uint32_t bits) {
    const uint64_t wide = bits;
    const size_t size = scalar_size(l.precision);
    memcpy((char *)l.data + place_of(l, row) * size,
           size == sizeof bits ? (const void *)&bits : &wide, size);
}

/* Targets differ in the payload of a NaN, and models in the sign of a zero. */
static double canonical(double x) {
    return isnan(x) ? NAN : x + 0.0;
}

static void copy_rows(lane l, int row, size_t count, double *to) {
    for (size_t i = 0; i < count; i++)
        to[i] = canonical(cell(l, row + (int)i));
}

static double measured_time(const trial *t, const recipe *r) {
    return r->model->flow ? r->time : t->outlook.period * r->periods;
}

static double step_of(const trial *t, const recipe *r) {
    return r->model->flow ? r->time / ((double)r->periods * t->steps)
                          : t->outlook.period / t->steps;
}

bool lane_pack(lane l, const trial *t, const recipe *r) {
    const point *p = t->point;
    double coefficients[MAX_COEFFICIENTS];
    const bool cubic = model_coefficients(r, p, coefficients);
    set(l, l.row->step, step_of(t, r));
    if (r->model->flow)
        set(l, l.row->early_step, r->early_time / fmax((double)r->transient * t->steps, 1));
    set(l, l.row->scale, t->outlook.scale);
    set(l, l.row->noise, p->value[PARAMETER_NOISE]);
    set_bits(l, l.row->member, p->member);
    for (int c = 0; c < r->model->coefficient_count; c++)
        set(l, l.row->coefficients + c, coefficients[c]);
    for (int i = 0; i < r->model->dimension; i++)
        set(l, l.row->state + i, p->start[i]);
    return cubic;
}

step_evidence lane_evidence(lane l, const trial *t, const recipe *r) {
    step_evidence e = {.steps = t->steps, .exponent_sum = NAN};
    double growth = 0;
    for (int i = 0; i < r->model->dimension; i++) {
        e.overflowed |= !(fabs(cell(l, l.row->state + i)) < ESCAPE_SIZE);
        growth += cell(l, l.row->growth + i);
    }
    /* If the twin or the basis overflows beside a finite orbit, the step cannot follow them. */
    const bool lost = !isfinite(growth + cell(l, l.row->twin_growth));
    const double size = fmax(cell(l, l.row->size), cell(l, l.row->scale));
    e.local_error = lost ? INFINITY : cell(l, l.row->error) / size;
    e.stiffness_max = cell(l, l.row->stiffness_max);
    e.stiffness_cube = cell(l, l.row->stiffness_sum) / cell(l, l.row->probe_weight);
    e.mean_trace = cell(l, l.row->trace_sum) / cell(l, l.row->probe_weight);
    if (r->lyapunov & WITH_JACOBIAN)
        e.exponent_sum = growth / measured_time(t, r);
    return e;
}

/* `count` states, of which state k starts in row `first + k stride`. */
static void copy_states(lane l, const model *m, int first, int stride, size_t count, double *to) {
    for (size_t k = 0; k < count; k++, first += stride, to += m->dimension) {
        copy_rows(l, first, (size_t)m->dimension, to);
        if (m->angles && !isnan(to[0]))
            model_wrap(m, to);
    }
}

static void unpack_orbit(lane l, const recipe *r, results *out, size_t i) {
    const model *m = r->model;
    const int n = m->dimension;
    copy_states(l, m, l.row->state, n, 1, results_doubles(out, DATASET_STATE, i));
    const double amplitude = canonical(cell(l, l.row->amplitude));
    *results_doubles(out, DATASET_AMPLITUDE, i) =
        m->angles & 1 ? fmin(amplitude, FULL_TURN / 2) : amplitude;
    if (m->flow)
        copy_states(l, m, l.row->sections, n, 1, results_doubles(out, DATASET_SECTION, i));
    if (r->trajectory > 0)
        copy_states(l, m, l.row->trajectory, n, extent_size(r, EXTENT_TRAJECTORY),
                    results_doubles(out, DATASET_TRAJECTORY, i));
    if (r->poincare > 0)
        copy_states(l, m, l.row->sections + (r->poincare - 1) * n, -n, (size_t)r->poincare,
                    results_doubles(out, DATASET_POINCARE, i));
}

/* Leaves the growth of each exponent in `sorted`. */
static void unpack_spectrum(lane l, int n, double time, double *sorted, results *out, size_t i) {
    for (int e = 0; e < n; e++) {
        const double growth = cell(l, l.row->growth + e);
        int place = e;
        for (; place > 0 && sorted[place - 1] < growth; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = growth;
    }
    for (int e = 0; e < n; e++)
        results_doubles(out, DATASET_SPECTRUM, i)[e] = canonical(sorted[e] / time);
    if (out->column[DATASET_MONODROMY])
        copy_rows(l, l.row->monodromy, out->width[DATASET_MONODROMY],
                  results_doubles(out, DATASET_MONODROMY, i));
}

static void unpack_exponents(lane l, double time, const recipe *r, const mark_list *marks,
                             results *out, size_t i, motion_evidence *motion) {
    double *history = results_doubles(out, DATASET_LYAPUNOV_HISTORY, i);
    for (int h = 0; h < r->history; h++) {
        const int mark = marks->history[h];
        const double share = (double)(marks->period[mark] - r->transient) / r->periods;
        history[h] = canonical(cell(l, l.row->marks + mark) / (time * share));
    }
    double growth[MAX_BATCHES + 1] = {0}, times[MAX_BATCHES + 1] = {0};
    for (int b = 0; b < marks->batches; b++) {
        growth[b + 1] = cell(l, l.row->marks + marks->batch_end[b]);
        times[b + 1] = time / r->periods * (marks->period[marks->batch_end[b]] - r->transient);
    }
    motion->growth = growth[marks->batches];
    motion->late_growth = motion->growth - growth[marks->batches * 17 / 20];
    *results_doubles(out, DATASET_LYAPUNOV, i) = canonical(motion->growth / time);
    *results_doubles(out, DATASET_LYAPUNOV_ERROR, i) =
        canonical(error_bar(growth, times, marks->batches));
    if (r->lyapunov & WITH_TWIN) {
        motion->twin_growth = cell(l, l.row->twin_growth);
        *results_doubles(out, DATASET_LYAPUNOV_TWIN, i) = canonical(motion->twin_growth / time);
    }
}

/* At its last speed it would get nowhere in the whole run, or its steps round to nothing. */
static bool is_standing(lane l, const trial *t, const recipe *r, const double *state) {
    double size = t->outlook.scale;
    for (int i = 0; i < r->model->dimension; i++)
        size = fmax(size, fabs(state[i]));
    const double rounding = l.precision == PRECISION_SINGLE ? FLT_EPSILON : DBL_EPSILON;
    return cell(l, l.row->speed) <=
           size * fmax(1e-3 / ((double)t->steps * r->periods), 2 * rounding);
}

static void blank(results *out, size_t i) {
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        for (size_t k = 0; datasets[id].type == TYPE_DOUBLE && k < out->width[id]; k++)
            results_doubles(out, id, i)[k] = NAN;
}

void lane_unpack(lane l, const trial *t, const step_evidence *e, status verdict, const recipe *r,
                 const mark_list *marks, results *out, size_t i) {
    double growths[MAX_DIM];
    motion_evidence motion = {.periods = r->periods,
                              .growth = NAN,
                              .twin_growth = NAN,
                              .spectrum = r->lyapunov & WITH_JACOBIAN ? growths : NULL,
                              .dimension = r->model->dimension,
                              .twin_alone = r->lyapunov == WITH_TWIN,
                              .single = r->precision == PRECISION_SINGLE,
                              .contraction = -e->mean_trace * measured_time(t, r),
                              .radians = sqrt(e->stiffness_max) * e->steps * r->periods};
    regime found = REGIME_UNCLEAR;
    if (e->overflowed) {
        blank(out, i);
    } else {
        const double *state = results_doubles(out, DATASET_STATE, i);
        unpack_orbit(l, r, out, i);
        if (r->lyapunov)
            unpack_exponents(l, measured_time(t, r), r, marks, out, i, &motion);
        if (motion.spectrum)
            unpack_spectrum(l, motion.dimension, measured_time(t, r), growths, out, i);
        motion.period = (int)cell(l, l.row->period);
        const orbit_end end = {state, e->mean_trace, is_standing(l, t, r, state)};
        model_traits(r, t->point, &t->outlook, &end, &motion);
        found = regime_of(&motion);
    }
    *results_int8(out, DATASET_REGIME, i) = (int8_t)(verdict == STATUS_OK ? found : REGIME_UNCLEAR);
    *results_int32(out, DATASET_PERIOD, i) = found == REGIME_PERIODIC ? motion.period : 0;
    *results_int32(out, DATASET_STEPS, i) = e->steps;
    *results_int8(out, DATASET_STATUS, i) = (int8_t)verdict;
    if (r->model->flow)
        *results_doubles(out, DATASET_DT, i) = step_of(t, r);
}
