/* The one table of datasets, behind the results in memory, the file, and `show`. */
#ifndef DUFFING_SWEEP_DATASETS_H
#define DUFFING_SWEEP_DATASETS_H

#include <stdint.h>

#include "sweep/recipe.h"

typedef enum {
    DATASET_LYAPUNOV,
    DATASET_LYAPUNOV_ERROR,
    DATASET_LYAPUNOV_TWIN,
    DATASET_LYAPUNOV_HISTORY,
    DATASET_SPECTRUM,
    DATASET_MONODROMY,
    DATASET_REGIME,
    DATASET_PERIOD,
    DATASET_AMPLITUDE,
    DATASET_STATE,
    DATASET_SECTION,
    DATASET_POINCARE,
    DATASET_TRAJECTORY,
    DATASET_STEPS,
    DATASET_DT,
    DATASET_STATUS,
    SOLVED_DATASETS, /* those above come from the solver; those below from a study of basins */
    DATASET_ATTRACTOR = SOLVED_DATASETS,
    POINT_DATASETS, /* those above have an entry for each point; those below for each slice */
    DATASET_ATTRACTOR_PERIOD = POINT_DATASETS,
    DATASET_ATTRACTOR_FRACTION,
    DATASET_ATTRACTOR_STATE,
    DATASET_BASIN_ENTROPY,
    DATASET_COUNT
} dataset_id;

/* The numbers of both enums are part of the file format. */
typedef enum {
    REGIME_UNCLEAR,
    REGIME_PERIODIC,
    REGIME_QUASIPERIODIC,
    REGIME_CHAOTIC,
    REGIME_EQUILIBRIUM,
    REGIME_COUNT
} regime;

typedef enum { STATUS_OK, STATUS_ESCAPED, STATUS_UNRESOLVED, STATUS_PENDING, STATUS_COUNT } status;

/* Each ends with NULL. */
extern const char *const regime_names[REGIME_COUNT + 1];
extern const char *const status_names[STATUS_COUNT + 1];
extern const char *const direction_names[3];

enum { MAX_FLAGS = 16 };

typedef enum { TYPE_DOUBLE, TYPE_INT32, TYPE_INT8 } element_type;

/* The dimensions that follow those of the sweep. */
typedef enum {
    EXTENT_NONE,
    EXTENT_VARIABLE,
    EXTENT_EARLIER_VARIABLE,
    EXTENT_EXPONENT,
    EXTENT_HISTORY,
    EXTENT_POINCARE,
    EXTENT_TRAJECTORY,
    EXTENT_ATTRACTOR,
    EXTENT_COUNT
} extent_id;

typedef struct {
    const char *name, *long_name;
    element_type type;
    const char *const *flags; /* the meanings of 0, 1, ... or NULL */
    int needs;                /* any of these features; 0 for none */
    extent_id extents[2];
    enum { IN_ANY_RUN, IN_PERIODS, IN_A_FLOW } only;
    const char *flow_name; /* a flow's long name, where that differs */
} dataset;

extern const dataset datasets[DATASET_COUNT];
extern const dataset extent_scales[EXTENT_COUNT];

/* A row of either table, as it reads for this recipe's equation. */
dataset dataset_describe(const recipe *r, const dataset *d);

bool dataset_name_is_taken(const char *name);

/* 1 for EXTENT_NONE. The number of attractors is not the recipe's to know, and counts as 1. */
size_t extent_size(const recipe *r, extent_id e);

/* Entry i of the extent's scale. */
double extent_value(const recipe *r, extent_id e, size_t i);

/* Numbers, and bytes, for one point. 0 if the recipe does not yield the dataset. */
size_t dataset_width(const recipe *r, dataset_id id);
size_t dataset_bytes(const recipe *r, dataset_id id);

/* Whether its size is the same in every run, unlike that of a series in time. */
bool dataset_is_brief(dataset_id id);

/* The solved datasets of some points, each laid out as in the file. */
typedef struct {
    void *column[SOLVED_DATASETS]; /* NULL where the recipe yields none */
    size_t width[SOLVED_DATASETS];
} results;

bool results_create(results *out, const recipe *r, size_t points, failure *why);
void results_free(results *out);

/* Of all solved datasets together. */
size_t results_point_bytes(const recipe *r);

/* The same memory, from point `first` on. */
results results_from(const results *all, const recipe *r, size_t first);

/* Point i's entries. Each function serves the datasets of one type. */
static inline double *results_doubles(const results *r, dataset_id id, size_t i) {
    return (double *)r->column[id] + i * r->width[id];
}

static inline int32_t *results_int32(const results *r, dataset_id id, size_t i) {
    return (int32_t *)r->column[id] + i;
}

static inline int8_t *results_int8(const results *r, dataset_id id, size_t i) {
    return (int8_t *)r->column[id] + i;
}

#endif
