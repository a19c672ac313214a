#include "sweep/datasets.h"

#include <stdlib.h>

#include "kernels/job.h"

const char *const regime_names[] = {"unclear", "periodic",    "quasiperiodic",
                                    "chaotic", "equilibrium", NULL};
const char *const status_names[] = {"ok", "escaped", "unresolved", "pending", NULL};
const char *const direction_names[] = {"up", "down", NULL};
const char *const variable_names[] = {"x", "v", NULL};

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
                           .extents = {EXTENT_VARIABLE, EXTENT_EARLIER_VARIABLE}},
    [DATASET_REGIME] = {"regime", "kind of motion", TYPE_INT8, .flags = regime_names},
    [DATASET_PERIOD] = {"period", "period of the orbit in forcing periods, 0 for none",
                        .type = TYPE_INT32},
    [DATASET_AMPLITUDE] = {"amplitude", "largest |x| over the closing periods",
                           .type = TYPE_DOUBLE},
    [DATASET_STATE] = {"state", "state at the end of the run", .extents = {EXTENT_VARIABLE}},
    [DATASET_POINCARE] = {"poincare", "state after each of the last forcing periods",
                          .extents = {EXTENT_POINCARE, EXTENT_VARIABLE}},
    [DATASET_TRAJECTORY] = {"trajectory", "state along the last forcing periods",
                            .extents = {EXTENT_TRAJECTORY, EXTENT_VARIABLE}},
    [DATASET_STEPS] = {"steps", "steps in a forcing period", .type = TYPE_INT32},
    [DATASET_STATUS] = {"status", "whether the point can be trusted", TYPE_INT8,
                        .flags = status_names},
    [DATASET_ATTRACTOR] = {"attractor",
                           "index of the attractor that the start reaches, -1 for none",
                           .type = TYPE_INT32},
    [DATASET_ATTRACTOR_PERIOD] = {"attractor_period",
                                  "period of the attractor in forcing periods, 0 for none",
                                  TYPE_INT32, .extents = {EXTENT_ATTRACTOR}},
    [DATASET_ATTRACTOR_FRACTION] = {"attractor_fraction",
                                    "share of the starts that reach the attractor",
                                    .extents = {EXTENT_ATTRACTOR}},
    [DATASET_ATTRACTOR_STATE] = {"attractor_state", "a section point on the attractor",
                                 .extents = {EXTENT_ATTRACTOR, EXTENT_VARIABLE}},
    [DATASET_BASIN_ENTROPY] = {"basin_entropy", "basin entropy in natural logarithms",
                               .type = TYPE_DOUBLE},
};

const dataset extent_scales[EXTENT_COUNT] = {
    [EXTENT_VARIABLE] = {"variable", "state variable", TYPE_INT8, .flags = variable_names},
    [EXTENT_EARLIER_VARIABLE] = {"earlier_variable", "state variable at the earlier time",
                                 TYPE_INT8, .flags = variable_names},
    [EXTENT_EXPONENT] = {"exponent", "rank of the exponent, 0 for the largest", .type = TYPE_INT8},
    [EXTENT_HISTORY] = {"history_time", "forcing periods since the end of the transient",
                        .type = TYPE_DOUBLE},
    [EXTENT_POINCARE] = {"poincare_time", "forcing periods since the start", .type = TYPE_DOUBLE},
    [EXTENT_TRAJECTORY] = {"trajectory_time", "forcing periods since the start",
                           .type = TYPE_DOUBLE},
    [EXTENT_ATTRACTOR] = {"attractor_index", "index of the attractor", .type = TYPE_INT32},
};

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
        return STATE_SIZE;
    }
}

double extent_value(const recipe *r, extent_id e, size_t i) {
    const double from_end = (double)(extent_size(r, e) - 1) - (double)i;
    if (e == EXTENT_POINCARE)
        return recipe_length(r) - from_end;
    if (e == EXTENT_TRAJECTORY)
        return recipe_length(r) - from_end / r->samples;
    if (e != EXTENT_HISTORY)
        return (double)i;
    mark_list marks;
    recipe_marks(r, &marks);
    return marks.period[marks.history[i]] - r->transient;
}

size_t dataset_width(const recipe *r, dataset_id id) {
    const dataset *d = &datasets[id];
    if (d->needs && !(d->needs & r->lyapunov))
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
