#include "solve/columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/spectrum.h"
#include "base/portable.h"
#include "solve/measuring.h"

const char *const status_names[] = {"ok",      "escaped",   "unresolved", "pending",
                                    "stopped", "undefined", NULL};

#define ROW(name) (o->lane.row->name)
#define SCALAR(name, value)                                                                        \
    static void fill_##name(const outcome *o, double *to) {                                        \
        *to = (value);                                                                             \
    }

SCALAR(lyapunov, o->growth / o->time)
SCALAR(error, o->error)
SCALAR(twin, o->twin_growth / o->time)
SCALAR(regime, o->regime)
SCALAR(period, o->period)
SCALAR(steps, fmin(fmax(round(o->steps), 1), MAX_STEPS))
SCALAR(dt, trial_step(o->trial, o->spec) * (o->trial->steps / o->steps))
SCALAR(status, o->status)
SCALAR(method, (double)(o->spec->method - methods))
SCALAR(time_run, o->time_run)
SCALAR(cycle_time, o->cycle_time)
SCALAR(amplitude, o->spec->model->angles & 1 ? fmin(o->amplitude, FULL_TURN / 2) : o->amplitude)

static void fill_real_parts(const outcome *o, double *to) {
    memcpy(to, o->multipliers.real, (size_t)o->spec->model->exponents * sizeof *to);
}

static void fill_imaginary_parts(const outcome *o, double *to) {
    memcpy(to, o->multipliers.imaginary, (size_t)o->spec->model->exponents * sizeof *to);
}

static void fill_history(const outcome *o, double *to) {
    for (int h = o->marks->estimates; h < o->spec->history; h++)
        to[h] = NAN;
    for (int h = 0; h < o->marks->estimates; h++) {
        const int mark = o->marks->history[h];
        const double share =
            (double)(o->marks->period[mark] - o->spec->transient) / o->spec->periods;
        to[h] = isnan(o->growth) ? NAN : lane_cell(o->lane, ROW(marks) + mark) / (o->time * share);
    }
}

static void fill_spectrum(const outcome *o, double *to) {
    for (int e = 0; e < o->spec->model->exponents; e++)
        to[e] = o->growths[e] / o->time;
}

static void fill_monodromy(const outcome *o, double *to) {
    const int n = o->spec->model->dimension;
    lane_get_rows(o->lane, ROW(monodromy), n * n, to);
}

static void fill_state(const outcome *o, double *to) {
    lane_states(o->lane, o->spec->model, ROW(state), 0, 1, to);
}

static void fill_section(const outcome *o, double *to) {
    lane_states(o->lane, o->spec->model, ROW(sections), 0, 1, to);
}

static void fill_poincare(const outcome *o, double *to) {
    const int n = o->spec->model->dimension, count = o->spec->poincare;
    lane_states(o->lane, o->spec->model, ROW(sections) + (count - 1) * n, -n, (size_t)count, to);
}

static void fill_trajectory(const outcome *o, double *to) {
    const model *m = o->spec->model;
    lane_states(o->lane, m, ROW(trajectory), m->dimension, extent_size(o->spec, EXTENT_TRAJECTORY),
                to);
}

/* Each angle is wrapped as a whole, by the turns of its last sample. */
static void fill_past(const outcome *o, double *to) {
    const int n = o->spec->model->dimension, count = o->past->samples * n;
    double state[MAX_DIM];
    fill_state(o, state);
    lane_get_rows(o->lane, o->past->left, count, to);
    for (int k = 0; k < count; k++)
        to[k] = k < count - n ? to[k] + (state[k % n] - lane_cell(o->lane, ROW(state) + k % n))
                              : state[k % n];
}

static void fill_sali(const outcome *o, double *to) {
    measuring_indicators(o, to, &(double){0});
}

static void fill_megno(const outcome *o, double *to) {
    measuring_indicators(o, &(double){0}, to);
}

enum {
    EITHER = WITH_TWIN | WITH_JACOBIAN,
    FORCED = 1 << MODEL_FORCED,
    FLOW = 1 << MODEL_FLOW,
    MAP = 1 << MODEL_MAP
};

/* A new row goes at the end. It needs an id only if other code is to ask for it. */
static const column table[] = {
    [COLUMN_LYAPUNOV] = {"lyapunov",
                         {"largest Lyapunov exponent, per unit time", NULL,
                          "largest Lyapunov exponent, per iteration"},
                         fill_lyapunov,
                         .needs = EITHER,
                         .essential = true},
    [COLUMN_LYAPUNOV_ERROR] = {"lyapunov_error",
                               {"standard error of the largest exponent"},
                               fill_error,
                               .needs = EITHER,
                               .essential = true},
    [COLUMN_LYAPUNOV_TWIN] = {"lyapunov_twin",
                              {"largest exponent from the twin orbit"},
                              fill_twin,
                              .needs = WITH_TWIN},
    [COLUMN_LYAPUNOV_HISTORY] = {"lyapunov_history",
                                 {"running estimate of the largest exponent"},
                                 fill_history,
                                 .extents = {EXTENT_HISTORY},
                                 .needs = EITHER,
                                 .essential = true},
    [COLUMN_SPECTRUM] = {"spectrum",
                         {"Lyapunov exponents from the Jacobians, largest first"},
                         fill_spectrum,
                         .extents = {EXTENT_EXPONENT},
                         .needs = WITH_JACOBIAN},
    [COLUMN_MONODROMY] =
        {"monodromy",
         {"d(end state) / d(earlier state) over the orbit's period, or over one forcing period",
          NULL, "d(end state) / d(earlier state) over the orbit's period, or over one iteration"},
         fill_monodromy,
         .extents = {EXTENT_VARIABLE, EXTENT_EARLIER_VARIABLE},
         .needs = WITH_JACOBIAN,
         .only = FORCED | MAP},
    [COLUMN_REGIME] = {"regime",
                       {"kind of motion"},
                       fill_regime,
                       TYPE_INT8,
                       .flags = regime_names,
                       .end = REGIME_COUNT,
                       .essential = true},
    [COLUMN_PERIOD] = {"period",
                       {"period of the orbit in forcing periods, 0 for none",
                        "crossings of the section in one cycle, 0 for none",
                        "period of the orbit in iterations, 0 for none"},
                       fill_period,
                       TYPE_INT32,
                       .end = MAX_PERIOD + 1,
                       .essential = true},
    [COLUMN_AMPLITUDE] =
        {"amplitude",
         {"largest |x| over the closing periods",
          "largest size of the first variable over the last eighth of the run, or a whole cycle",
          "largest size of the first variable over the closing iterations"},
         fill_amplitude,
         .essential = true},
    [COLUMN_STATE] = {"state",
                      {"state at the end of the run"},
                      fill_state,
                      .outlasts_stop = true,
                      .extents = {EXTENT_VARIABLE},
                      .essential = true},
    [COLUMN_SECTION] = {"section",
                        {"state at the last crossing of the section"},
                        fill_section,
                        .extents = {EXTENT_VARIABLE},
                        .only = FLOW,
                        .essential = true},
    [COLUMN_POINCARE] = {"poincare",
                         {"state after each of the last forcing periods",
                          "state at each of the last crossings of the section",
                          "state after each of the last iterations"},
                         fill_poincare,
                         .extents = {EXTENT_POINCARE, EXTENT_VARIABLE}},
    [COLUMN_TRAJECTORY] = {"trajectory",
                           {"state along the last forcing periods",
                            "state along the end of the run",
                            "state after each of the last iterations"},
                           fill_trajectory,
                           .extents = {EXTENT_TRAJECTORY, EXTENT_VARIABLE}},
    [COLUMN_STEPS] = {"steps",
                      {"steps in a forcing period", "steps in one segment of the run",
                       "steps in an iteration"},
                      fill_steps,
                      TYPE_INT32,
                      .end = MAX_STEPS + 1,
                      .essential = true},
    [COLUMN_DT] =
        {"dt", {"step over the measured time"}, fill_dt, .only = FLOW, .outlasts_orbit = true},
    [COLUMN_CHECKSUM] = {.type = TYPE_INT32},
    [COLUMN_STATUS] = {"status",
                       {"whether the point can be trusted"},
                       fill_status,
                       TYPE_INT8,
                       .flags = status_names,
                       .end = STATUS_COUNT,
                       .essential = true},
    [COLUMN_ATTRACTOR] = {"attractor",
                          {"index of the attractor that the start reaches, -1 for none"},
                          .type = TYPE_INT32,
                          .source = SOURCE_STUDY,
                          .least = -1,
                          .essential = true},
    [COLUMN_ATTRACTOR_PERIOD] = {"attractor_period",
                                 {"period of the attractor in forcing periods, 0 for none",
                                  "crossings in one cycle of the attractor, 0 for none",
                                  "period of the attractor in iterations, 0 for none"},
                                 .type = TYPE_INT32,
                                 .extents = {EXTENT_ATTRACTOR},
                                 .source = SOURCE_TABLE,
                                 .end = MAX_PERIOD + 1,
                                 .essential = true},
    [COLUMN_ATTRACTOR_FRACTION] = {"attractor_fraction",
                                   {"share of the starts that reach the attractor"},
                                   .extents = {EXTENT_ATTRACTOR},
                                   .source = SOURCE_TABLE,
                                   .essential = true},
    [COLUMN_ATTRACTOR_STATE] = {"attractor_state",
                                {"a section point on the attractor"},
                                .extents = {EXTENT_ATTRACTOR, EXTENT_VARIABLE},
                                .source = SOURCE_TABLE,
                                .essential = true},
    [COLUMN_BASIN_ENTROPY] = {"basin_entropy",
                              {"basin entropy in natural logarithms"},
                              .source = SOURCE_TABLE,
                              .essential = true},
    [COLUMN_METHOD] = {"method",
                       {"method of integration"},
                       fill_method,
                       TYPE_INT8,
                       .flags = method_names,
                       .end = METHOD_COUNT},
    [COLUMN_TIME_RUN] = {"time_run",
                         {"time integrated, the transient included"},
                         fill_time_run,
                         .outlasts_orbit = true},
    [COLUMN_CYCLE_TIME] = {"cycle_time",
                           {"period of a periodic orbit, as a time"},
                           fill_cycle_time,
                           .type = TYPE_DOUBLE},
    [COLUMN_MULTIPLIER_REAL] =
        {"multiplier_real",
         {"Floquet multipliers, or an equilibrium's eigenvalues: real parts"},
         fill_real_parts,
         .extents = {EXTENT_EXPONENT},
         .needs = WITH_JACOBIAN},
    [COLUMN_MULTIPLIER_IMAG] =
        {"multiplier_imag",
         {"Floquet multipliers, or an equilibrium's eigenvalues: imaginary parts"},
         fill_imaginary_parts,
         .extents = {EXTENT_EXPONENT},
         .needs = WITH_JACOBIAN},
    [COLUMN_POWER] = {"power",
                      {"one-sided power spectral density, per unit of angular frequency"},
                      measuring_spectrum,
                      .extents = {EXTENT_FREQUENCY},
                      .role = ROLE_POWER},
    [COLUMN_SALI] = {"sali",
                     {"smaller alignment index at the end of the run"},
                     fill_sali,
                     .role = ROLE_SALI},
    [COLUMN_MEGNO] = {"megno",
                      {"mean exponential growth of nearby orbits, 2 on a torus"},
                      fill_megno,
                      .role = ROLE_MEGNO},
    [COLUMN_STATISTICS] = {.fill = measuring_raw, .extents = {EXTENT_STATISTIC}},
    [COLUMN_PAST] = {"past",
                     {"state over the longest delay before the end of the run"},
                     fill_past,
                     .extents = {EXTENT_PAST, EXTENT_VARIABLE},
                     .essential = true},
};

static const column scales[EXTENT_COUNT] = {
    [EXTENT_VARIABLE] = {"variable", {"state variable"}, .type = TYPE_INT8},
    [EXTENT_EARLIER_VARIABLE] = {"earlier_variable",
                                 {"state variable at the earlier time"},
                                 .type = TYPE_INT8},
    [EXTENT_EXPONENT] = {"exponent",
                         {"rank of the exponent, 0 for the largest"},
                         .type = TYPE_INT8},
    [EXTENT_HISTORY] = {"history_time",
                        .long_name = {"forcing periods since the end of the transient",
                                      "time since the end of the transient",
                                      "iterations since the end of the transient"}},
    [EXTENT_POINCARE] = {"poincare_time", .long_name = {"forcing periods since the start",
                                                        "crossings since the last, which is 0",
                                                        "iterations since the start"}},
    [EXTENT_TRAJECTORY] = {"trajectory_time",
                           .long_name = {"forcing periods since the start", "time since the start",
                                         "iterations since the start"}},
    [EXTENT_ATTRACTOR] = {"attractor_index", {"index of the attractor"}, .type = TYPE_INT32},
    [EXTENT_FREQUENCY] = {.long_name = {"angular frequency"}},
    [EXTENT_PAST] = {.long_name = {"time since the end of the run, in units of the longest delay"}},
};

static column as_named_in(const model *m, column c) {
    c.long_name[0] = c.long_name[c.long_name[m->kind->id] ? m->kind->id : 0];
    return c;
}

void columns_resize(column_list *list, extent_id e, size_t size) {
    static const size_t sizes[] = {[TYPE_DOUBLE] = 8, [TYPE_INT32] = 4, [TYPE_INT8] = 1};
    list->extents[e] = size, list->solved_bytes = 0;
    list->at[COLUMN_ATTRACTOR].end = (int)list->extents[EXTENT_ATTRACTOR];
    for (column *c = list->at; c < list->at + list->count; c++) {
        c->width = c->width > 0 ? list->extents[c->extents[0]] * list->extents[c->extents[1]] : 0;
        c->bytes = c->width * sizes[c->type];
        list->solved_bytes += column_solved_bytes(c);
    }
}

/* Those that come only when they are asked for take up no name otherwise. */
static void list_measures(column_list *list, const run_spec *r) {
    const measure_list *asked = &r->model->measures;
    const bool wanted[] = {r->highest_frequency > 0, r->measures && asked->sali,
                           r->measures && asked->megno, r->raw, r->model->past_samples > 0};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (!wanted[i])
            list->at[COLUMN_POWER + i] = (column){0};
    for (int k = 0; r->measures && k < asked->count; k++)
        for (int error = 0; error <= asked->at[k].has_mean; error++) {
            column *c = &list->at[list->count++];
            *c =
                (column){.long_name = {error ? "standard error of the measure" : asked->at[k].text},
                         .role = error ? ROLE_MEASURE_ERROR : ROLE_MEASURE,
                         .measure = k,
                         .width = 1};
            snprintf(c->name, sizeof c->name, "%s%s", asked->at[k].name.name,
                     error ? "_error" : "");
        }
}

void columns_make(column_list *list, const run_spec *r, bool basins) {
    list->count = COUNT_OF(table);
    for (column_id id = 0; id < list->count; id++) {
        column *c = &list->at[id];
        *c = as_named_in(r->model, table[id]);
        c->width = (!c->needs || c->needs & r->lyapunov) &&
                   (!c->only || c->only >> r->model->kind->id & 1) &&
                   (c->source == SOURCE_SOLVER || basins) &&
                   (id != COLUMN_MONODROMY || !r->model->thin);
    }
    list_measures(list, r);
    for (extent_id e = 0; e < EXTENT_COUNT; e++)
        list->extents[e] = extent_size(r, e);
    columns_resize(list, EXTENT_NONE, 1);
}

bool columns_cede_name(column_list *list, const char *name) {
    for (column *c = list->at + FIRST_NEWER_COLUMN; c < list->at + list->count; c++)
        if (strcmp(c->name, name) == 0 && c->role != ROLE_MEASURE && c->role != ROLE_MEASURE_ERROR)
            c->name[strlen(name)] = '_';
    return !columns_use_name(list, name);
}

bool columns_use_name(const column_list *list, const char *name) {
    for (size_t i = 0; i < list->count + EXTENT_COUNT; i++)
        if (strcmp(name, i < EXTENT_COUNT ? scales[i].name : list->at[i - EXTENT_COUNT].name) == 0)
            return true;
    return false;
}

column extent_scale(const run_spec *r, extent_id e) {
    column c = as_named_in(r->model, scales[e]);
    if (e == EXTENT_FREQUENCY && r->highest_frequency > 0)
        snprintf(c.name, sizeof c.name, "frequency%s", r->frequency_is_taken ? "_" : "");
    if (e == EXTENT_PAST && r->model->past_samples > 0)
        snprintf(c.name, sizeof c.name, "past_time");
    c.flags = e == EXTENT_VARIABLE || e == EXTENT_EARLIER_VARIABLE ? r->model->variables : NULL;
    return c;
}

size_t extent_size(const run_spec *r, extent_id e) {
    switch (e) {
    case EXTENT_NONE:
    case EXTENT_ATTRACTOR:
        return 1;
    case EXTENT_HISTORY:
        return r->lyapunov ? (size_t)r->history : 0;
    case EXTENT_EXPONENT:
        return (size_t)r->model->exponents;
    case EXTENT_FREQUENCY:
        return r->highest_frequency > 0 ? SPECTRUM_BINS : 0;
    case EXTENT_PAST:
        return (size_t)r->model->past_samples;
    case EXTENT_STATISTIC:
        return RAW_STATISTICS;
    case EXTENT_POINCARE:
        return (size_t)r->poincare;
    case EXTENT_TRAJECTORY:
        return (size_t)r->trajectory * (size_t)r->samples;
    default:
        return (size_t)r->model->dimension;
    }
}

double extent_value(const run_spec *r, extent_id e, size_t i) {
    const double from_end = (double)(extent_size(r, e) - 1) - (double)i;
    if (e == EXTENT_POINCARE)
        return (r->model->kind->segmented ? 0 : spec_length(r)) - from_end;
    if (e == EXTENT_TRAJECTORY)
        return spec_moment(r, spec_length(r) - from_end / r->samples);
    if (e == EXTENT_FREQUENCY)
        return r->highest_frequency * (double)i / (SPECTRUM_BINS - 1);
    if (e == EXTENT_PAST)
        return 0 - from_end / (r->model->past_samples - 1);
    if (e != EXTENT_HISTORY)
        return (double)i;
    mark_list marks;
    spec_marks(r, &marks);
    const double periods = marks.period[marks.history[i]] - r->transient;
    return r->model->kind->segmented ? r->time * periods / r->periods : periods;
}
