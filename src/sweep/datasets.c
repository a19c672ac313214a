#include "sweep/datasets.h"

#include <stdlib.h>
#include <string.h>

#include "sweep/model.h"

const char *const regime_names[] = {"unclear", "periodic",    "quasiperiodic",
                                    "chaotic", "equilibrium", NULL};
const char *const status_names[] = {"ok", "escaped", "unresolved", "pending", NULL};
const char *const direction_names[] = {"up", "down", NULL};

enum { EITHER = WITH_TWIN | WITH_JACOBIAN };

const dataset datasets[DATASET_COUNT] = {
    [DATASET_LYAPUNOV] = {"lyapunov", "largest Lyapunov exponent, per unit time", .needs = EITHER},
    [DATASET_LYAPUNOV_ERROR] = {"lyapunov_error", "standard error of the largest exponent",
                                .needs = EITHER},
    [DATASET_LYAPUNOV_TWIN] = {"lyapunov_twin", "largest exponent from the twin orbit",
                               .needs = WITH_TWIN},
    [DATASET_LYAPUNOV_HISTORY] = {"lyapunov_history", "running estimate of the largest exponent",
                                  .needs = EITHER, .extents = {EXTENT_HISTORY}},
    [DATASET_SPECTRUM] = {"spectrum", "Lyapunov exponents from the Jacobians, largest first",
                          .needs = WITH_JACOBIAN, .extents = {EXTENT_EXPONENT}},
    [DATASET_MONODROMY] = {"monodromy",
                           "d(end state) / d(earlier state) over the orbit's period, or over one "
                           "forcing period",
                           .needs = WITH_JACOBIAN,
                           .extents = {EXTENT_VARIABLE, EXTENT_EARLIER_VARIABLE},
                           .only = IN_PERIODS},
    [DATASET_REGIME] = {"regime", "kind of motion", TYPE_INT8, .flags = regime_names},
    [DATASET_PERIOD] = {"period", "period of the orbit in forcing periods, 0 for none",
                        .type = TYPE_INT32,
                        .flow_name = "crossings of the section in one cycle, 0 for none"},
    [DATASET_AMPLITUDE] =
        {"amplitude", "largest |x| over the closing periods",
         .flow_name = "largest size of the first variable over the last eighth of the run"},
    [DATASET_STATE] = {"state", "state at the end of the run", .extents = {EXTENT_VARIABLE}},
    [DATASET_SECTION] = {"section", "state at the last crossing of the section",
                         .extents = {EXTENT_VARIABLE}, .only = IN_A_FLOW},
    [DATASET_POINCARE] = {"poincare", "state after each of the last forcing periods",
                          .extents = {EXTENT_POINCARE, EXTENT_VARIABLE},
                          .flow_name = "state at each of the last crossings of the section"},
    [DATASET_TRAJECTORY] = {"trajectory", "state along the last forcing periods",
                            .extents = {EXTENT_TRAJECTORY, EXTENT_VARIABLE},
                            .flow_name = "state along the end of the run"},
    [DATASET_STEPS] = {"steps", "steps in a forcing period", .type = TYPE_INT32,
                       .flow_name = "steps in one segment of the run"},
    [DATASET_DT] = {"dt", "step over the measured time", .only = IN_A_FLOW},
    [DATASET_STATUS] = {"status", "whether the point can be trusted", TYPE_INT8,
                        .flags = status_names},
    [DATASET_ATTRACTOR] = {"attractor",
                           "index of the attractor that the start reaches, -1 for none",
                           .type = TYPE_INT32},
    [DATASET_ATTRACTOR_PERIOD] = {"attractor_period",
                                  "period of the attractor in forcing periods, 0 for none",
                                  TYPE_INT32, .extents = {EXTENT_ATTRACTOR},
                                  .flow_name =
                                      "crossings in one cycle of the attractor, 0 for none"},
    [DATASET_ATTRACTOR_FRACTION] = {"attractor_fraction",
                                    "share of the starts that reach the attractor",
                                    .extents = {EXTENT_ATTRACTOR}},
    [DATASET_ATTRACTOR_STATE] = {"attractor_state", "a section point on the attractor",
                                 .extents = {EXTENT_ATTRACTOR, EXTENT_VARIABLE}},
    [DATASET_BASIN_ENTROPY] = {"basin_entropy", "basin entropy in natural logarithms",
                               .type = TYPE_DOUBLE},
};

const dataset extent_scales[EXTENT_COUNT] = {
    [EXTENT_VARIABLE] = {"variable", "state variable", .type = TYPE_INT8},
    [EXTENT_EARLIER_VARIABLE] = {"earlier_variable", "state variable at the earlier time",
                                 .type = TYPE_INT8},
    [EXTENT_EXPONENT] = {"exponent", "rank of the exponent, 0 for the largest", .type = TYPE_INT8},
    [EXTENT_HISTORY] = {"history_time", "forcing periods since the end of the transient",
                        .flow_name = "time since the end of the transient"},
    [EXTENT_POINCARE] = {"poincare_time", "forcing periods since the start",
                         .flow_name = "crossings since the last, which is 0"},
    [EXTENT_TRAJECTORY] = {"trajectory_time", "forcing periods since the start",
                           .flow_name = "time since the start"},
    [EXTENT_ATTRACTOR] = {"attractor_index", "index of the attractor", .type = TYPE_INT32},
};

dataset dataset_describe(const recipe *r, const dataset *d) {
    dataset own = *d;
    if (r->model->flow && d->flow_name)
        own.long_name = d->flow_name;
    if (d == &extent_scales[EXTENT_VARIABLE] || d == &extent_scales[EXTENT_EARLIER_VARIABLE])
        own.flags = r->model->variables;
    return own;
}

bool dataset_name_is_taken(const char *name) {
    for (int i = 0; i < DATASET_COUNT + EXTENT_COUNT; i++) {
        const dataset *d = i < DATASET_COUNT ? &datasets[i] : &extent_scales[i - DATASET_COUNT];
        if (d->name && strcmp(d->name, name) == 0)
            return true;
    }
    return false;
}

size_t extent_size(const recipe *r, extent_id e) {
    switch (e) {
    case EXTENT_NONE:
    case EXTENT_ATTRACTOR:
        return 1;
    case EXTENT_HISTORY:
        return r->lyapunov ? (size_t)r->history : 0;
    case EXTENT_POINCARE:
        return (size_t)r->poincare;
    case EXTENT_TRAJECTORY:
        return (size_t)r->trajectory * (size_t)r->samples;
    default:
        return (size_t)r->model->dimension;
    }
}

/* A moment in periods since the start, in the file's unit of time. */
static double moment(const recipe *r, double periods) {
    if (!r->model->flow)
        return periods;
    if (periods < r->transient)
        return r->early_time * periods / r->transient;
    return r->early_time + r->time * (periods - r->transient) / r->periods;
}

double extent_value(const recipe *r, extent_id e, size_t i) {
    const double from_end = (double)(extent_size(r, e) - 1) - (double)i;
    if (e == EXTENT_POINCARE)
        return (r->model->flow ? 0 : recipe_length(r)) - from_end;
    if (e == EXTENT_TRAJECTORY)
        return moment(r, recipe_length(r) - from_end / r->samples);
    if (e != EXTENT_HISTORY)
        return (double)i;
    mark_list marks;
    recipe_marks(r, &marks);
    const double periods = marks.period[marks.history[i]] - r->transient;
    return r->model->flow ? r->time * periods / r->periods : periods;
}

size_t dataset_width(const recipe *r, dataset_id id) {
    const dataset *d = &datasets[id];
    if ((d->needs && !(d->needs & r->lyapunov)) ||
        d->only == (r->model->flow ? IN_PERIODS : IN_A_FLOW))
        return 0;
    return extent_size(r, d->extents[0]) * extent_size(r, d->extents[1]);
}

size_t dataset_bytes(const recipe *r, dataset_id id) {
    static const size_t sizes[] = {[TYPE_DOUBLE] = 8, [TYPE_INT32] = 4, [TYPE_INT8] = 1};
    return dataset_width(r, id) * sizes[datasets[id].type];
}

bool dataset_is_brief(dataset_id id) {
    return datasets[id].extents[0] < EXTENT_HISTORY;
}

bool results_create(results *out, const recipe *r, size_t points, failure *why) {
    *out = (results){0};
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++) {
        const size_t bytes = dataset_bytes(r, id) * points;
        out->width[id] = dataset_width(r, id);
        if (bytes > 0 && !(out->column[id] = malloc(bytes))) {
            results_free(out);
            return NO_MEMORY(why);
        }
    }
    return true;
}

void results_free(results *out) {
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        free(out->column[id]);
    *out = (results){0};
}

size_t results_point_bytes(const recipe *r) {
    size_t bytes = 0;
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        bytes += dataset_bytes(r, id);
    return bytes;
}

results results_from(const results *all, const recipe *r, size_t first) {
    results rest = *all;
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        if (rest.column[id])
            rest.column[id] = (char *)rest.column[id] + first * dataset_bytes(r, id);
    return rest;
}
