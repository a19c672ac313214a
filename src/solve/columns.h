/* The columns of a run's results, each of which becomes a dataset. A run has a list of its own,
 * made from the one table or found in a file, and all else goes by that list. */
#pragma once

#include "solve/outcome.h"

/* Those that the code asks for by name. Each keeps its place in every list. */
typedef enum {
    COLUMN_LYAPUNOV,
    COLUMN_LYAPUNOV_ERROR,
    COLUMN_LYAPUNOV_TWIN,
    COLUMN_LYAPUNOV_HISTORY,
    COLUMN_SPECTRUM,
    COLUMN_MONODROMY,
    COLUMN_REGIME,
    COLUMN_PERIOD,
    COLUMN_AMPLITUDE,
    COLUMN_STATE,
    COLUMN_SECTION,
    COLUMN_POINCARE,
    COLUMN_TRAJECTORY,
    COLUMN_STEPS,
    COLUMN_DT,
    COLUMN_CHECKSUM, /* of the point's other solved entries; it has no name */
    COLUMN_STATUS,
    COLUMN_ATTRACTOR,
    COLUMN_ATTRACTOR_PERIOD,
    COLUMN_ATTRACTOR_FRACTION,
    COLUMN_ATTRACTOR_STATE,
    COLUMN_BASIN_ENTROPY,
    COLUMN_METHOD,
    COLUMN_TIME_RUN,
    COLUMN_CYCLE_TIME,
    COLUMN_MULTIPLIER_REAL,
    COLUMN_MULTIPLIER_IMAG,
    COLUMN_POWER,
    COLUMN_SALI,
    COLUMN_MEGNO,
    COLUMN_STATISTICS, /* of a raw run; it has no name */
    COLUMN_PAST,
    FIRST_NEWER_COLUMN = COLUMN_METHOD, /* than release 0.1.0 */
    MAX_COLUMNS = 64
} column_id;

extern const char *const status_names[STATUS_COUNT + 1]; /* ends with NULL */

enum { COLUMN_NAME_SIZE = 40 };

typedef enum { TYPE_DOUBLE, TYPE_INT32, TYPE_INT8 } element_type;

/* The dimensions that follow those of the sweep. From the history on they are series in time. */
typedef enum {
    EXTENT_NONE,
    EXTENT_VARIABLE,
    EXTENT_EARLIER_VARIABLE,
    EXTENT_EXPONENT,
    EXTENT_HISTORY,
    EXTENT_POINCARE,
    EXTENT_TRAJECTORY,
    EXTENT_ATTRACTOR,
    EXTENT_FREQUENCY,
    EXTENT_STATISTIC,
    EXTENT_PAST,
    EXTENT_COUNT
} extent_id;

typedef struct {
    char name[COLUMN_NAME_SIZE];
    /* By kind. The first serves where there is none, and is the right one in a list. */
    const char *long_name[MODEL_KINDS];
    void (*fill)(const outcome *o, double *to);
    element_type type; /* the solver gives whole numbers only without extents */
    extent_id extents[2];
    /* The solver gives an entry for each point, and so does a study afterwards. A table has one for
     * each slice of starts. */
    enum { SOURCE_SOLVER, SOURCE_STUDY, SOURCE_TABLE } source;
    enum { ROLE_NONE, ROLE_MEASURE, ROLE_MEASURE_ERROR, ROLE_POWER, ROLE_SALI, ROLE_MEGNO } role;
    int measure; /* which of the model's, for the first two of those; an error bar follows its
                    measure */
    const char *const *flags; /* the meanings of 0, 1, ... or NULL */
    int least, end;           /* a whole number lies in [least, end), unless end is 0 */
    int needs;                /* any of these features; 0 for none */
    unsigned only;            /* a bit for each kind of model that has it; 0 for all */
    bool essential;           /* a file that should have it is damaged without it */
    bool foreign;             /* it was found in a file, and is not in the table */
    bool outlasts_orbit;      /* it is a real that stays where the orbit is lost */
    bool outlasts_stop;       /* or only where an event has stopped it */
    size_t width, bytes;      /* of an entry; 0 where a run does not have the column */
} column;

typedef struct {
    column_id count;
    column at[MAX_COLUMNS];
    size_t extents[EXTENT_COUNT];
    size_t solved_bytes; /* of one point */
} column_list;

/* The attractors count as one, until columns_resize says otherwise. */
void columns_make(column_list *list, const run_spec *r, bool basins);
void columns_resize(column_list *list, extent_id e, size_t size);

/* Of an entry, if the solver gives it; else 0. */
static inline size_t column_solved_bytes(const column *c) {
    return c->source == SOURCE_SOLVER ? c->bytes : 0;
}

static inline bool column_is_dataset(const column *c) {
    return c->width > 0 && *c->name;
}

/* Whether it is one with an entry for each point. */
static inline bool column_is_by_point(const column *c) {
    return column_is_dataset(c) && c->source != SOURCE_TABLE;
}

/* And with only a few numbers in each. */
static inline bool column_is_brief(const column *c) {
    return column_is_by_point(c) && c->extents[0] < EXTENT_HISTORY;
}

/* For any column or scale, whichever a run has. */
bool columns_use_name(const column_list *list, const char *name);

/* A newer column leaves its name to an axis, and gets a trailing _. False for an older one. */
bool columns_cede_name(column_list *list, const char *name);

column extent_scale(const run_spec *r, extent_id e);
size_t extent_size(const run_spec *r, extent_id e);
double extent_value(const run_spec *r, extent_id e, size_t i);

/* What a point hands to the next of its chain. */
static inline column_id column_handed_on(const model *m) {
    return m->past_samples > 0 ? COLUMN_PAST : COLUMN_STATE;
}
