#include "sweep/lane.h"

#include <math.h>
#include <string.h>

#include "analysis/error_bar.h"
#include "analysis/regime.h"
#include "sweep/oscillator.h"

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

static job_rows lay_out_rows(const job *j, int poincare) {
    const int n = STATE_SIZE, matrix = j->features & WITH_JACOBIAN ? n * n : 0;
    job_rows row;
    int next = 0;
    row.step = take(&next, 1);
    row.early_step = take(&next, 0);
    row.noise = take(&next, 1);
    row.member = take(&next, 1);
    row.scale = take(&next, 1);
    row.coefficients = take(&next, COEF_COUNT);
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
    row.monodromy = take(&next, matrix);
    row.trajectory = take(&next, j->trajectory * j->samples * n);
    row.outputs_end = next + poincare * n;
    row.sections = take(&next, j->sections * n);
    row.twin = take(&next, n);
    row.twin_doublings = take(&next, 1);
    row.twin_origin = take(&next, 1);
    row.peak = take(&next, 3);
    row.crossings = take(&next, 1);
    row.late_crossings = take(&next, 1);
    row.ring = take(&next, 0);
    row.echo = take(&next, n);
    row.basis = take(&next, matrix);
    row.doublings = take(&next, n);
    row.origin = take(&next, n);
    row.cycle = take(&next, j->cycle * matrix);
    row.count = next;
    return row;
}

job lane_job(const recipe *r, const mark_list *marks) {
    const int length = recipe_length(r);
    job j = {.marks = marks->period,
             .seed = r->seed,
             .features = r->lyapunov,
             .window = steps_window(r),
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
    j.row = lay_out_rows(&j, r->poincare);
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

bool lane_pack(lane l, const point *p, int steps, const recipe *r) {
    const double h = oscillator_forcing_period(p) / steps;
    double coefficients[COEF_COUNT];
    oscillator_coefficients(p, r->forcing, coefficients);
    set(l, l.row->step, h);
    set(l, l.row->scale, oscillator_scale(p));
    set(l, l.row->noise, p->value[PARAMETER_NOISE]);
    set_bits(l, l.row->member, p->member);
    for (int c = 0; c < COEF_COUNT; c++)
        set(l, l.row->coefficients + c, coefficients[c]);
    set(l, l.row->state, p->value[PARAMETER_X0]);
    set(l, l.row->state + 1, p->value[PARAMETER_V0]);
    return oscillator_is_cubic(coefficients);
}

static double measured_time(const point *p, const recipe *r) {
    return oscillator_forcing_period(p) * r->periods;
}

step_evidence lane_evidence(lane l, const point *p, int steps, const recipe *r) {
    step_evidence e = {.steps = steps, .exponent_sum = NAN};
    double growth = 0;
    for (int i = 0; i < STATE_SIZE; i++) {
        e.overflowed |= !(fabs(cell(l, l.row->state + i)) < ESCAPE_SIZE);
        growth += cell(l, l.row->growth + i);
    }
    /* If the twin or the basis overflows beside a finite orbit, the step cannot follow them. */
    const bool lost = !isfinite(growth + cell(l, l.row->twin_growth));
    const double size = fmax(cell(l, l.row->size), cell(l, l.row->scale));
    e.local_error = lost ? INFINITY : cell(l, l.row->error) / size;
    e.stiffness_max = cell(l, l.row->stiffness_max);
    e.stiffness_cube = cell(l, l.row->stiffness_sum) / cell(l, l.row->probe_weight);
    if (r->lyapunov & WITH_JACOBIAN)
        e.exponent_sum = growth / measured_time(p, r);
    return e;
}

static void unpack_orbit(lane l, const recipe *r, results *out, size_t i) {
    copy_rows(l, l.row->state, STATE_SIZE, results_doubles(out, DATASET_STATE, i));
    copy_rows(l, l.row->amplitude, 1, results_doubles(out, DATASET_AMPLITUDE, i));
    if (r->trajectory > 0)
        copy_rows(l, l.row->trajectory, out->width[DATASET_TRAJECTORY],
                  results_doubles(out, DATASET_TRAJECTORY, i));
    for (int k = 0; k < r->poincare; k++)
        copy_rows(l, l.row->sections + (r->poincare - 1 - k) * STATE_SIZE, STATE_SIZE,
                  results_doubles(out, DATASET_POINCARE, i) + (size_t)k * STATE_SIZE);
}

static void unpack_spectrum(lane l, double time, results *out, size_t i) {
    double *spectrum = results_doubles(out, DATASET_SPECTRUM, i);
    for (int e = 0; e < STATE_SIZE; e++) {
        const double exponent = canonical(cell(l, l.row->growth + e) / time);
        int place = e;
        for (; place > 0 && spectrum[place - 1] < exponent; place--)
            spectrum[place] = spectrum[place - 1];
        spectrum[place] = exponent;
    }
    copy_rows(l, l.row->monodromy, out->width[DATASET_MONODROMY],
              results_doubles(out, DATASET_MONODROMY, i));
}

static void unpack_exponents(lane l, const point *p, const recipe *r, const mark_list *marks,
                             results *out, size_t i, motion_evidence *motion) {
    const double period = oscillator_forcing_period(p), time = measured_time(p, r);
    double *history = results_doubles(out, DATASET_LYAPUNOV_HISTORY, i);
    for (int h = 0; h < r->history; h++) {
        const int mark = marks->history[h];
        const double so_far = period * (marks->period[mark] - r->transient);
        history[h] = canonical(cell(l, l.row->marks + mark) / so_far);
    }
    double growth[MAX_BATCHES + 1] = {0}, times[MAX_BATCHES + 1] = {0};
    for (int b = 0; b < marks->batches; b++) {
        growth[b + 1] = cell(l, l.row->marks + marks->batch_end[b]);
        times[b + 1] = period * (marks->period[marks->batch_end[b]] - r->transient);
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
    if (r->lyapunov & WITH_JACOBIAN)
        unpack_spectrum(l, time, out, i);
}

static void blank(results *out, size_t i) {
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        for (size_t k = 0; datasets[id].type == TYPE_DOUBLE && k < out->width[id]; k++)
            results_doubles(out, id, i)[k] = NAN;
}

void lane_unpack(lane l, const point *p, const step_evidence *e, status verdict, const recipe *r,
                 const mark_list *marks, results *out, size_t i) {
    motion_evidence motion = {.periods = r->periods,
                              .growth = NAN,
                              .twin_growth = NAN,
                              .twin_alone = r->lyapunov == WITH_TWIN,
                              .single = r->precision == PRECISION_SINGLE,
                              .radians = sqrt(e->stiffness_max) * e->steps * r->periods};
    regime found = REGIME_UNCLEAR;
    if (e->overflowed) {
        blank(out, i);
    } else {
        unpack_orbit(l, r, out, i);
        if (r->lyapunov)
            unpack_exponents(l, p, r, marks, out, i, &motion);
        motion.period = (int)cell(l, l.row->period);
        oscillator_traits(p, results_doubles(out, DATASET_STATE, i), &motion);
        found = regime_of(&motion);
    }
    *results_int8(out, DATASET_REGIME, i) = (int8_t)(verdict == STATUS_OK ? found : REGIME_UNCLEAR);
    *results_int32(out, DATASET_PERIOD, i) = found == REGIME_PERIODIC ? motion.period : 0;
    *results_int32(out, DATASET_STEPS, i) = e->steps;
    *results_int8(out, DATASET_STATUS, i) = (int8_t)verdict;
}
