/* A sweep with every choice made: its axes, and the point at each index. Only its sizes change,
 * once the attractors or a table's rows have been counted. */
#pragma once

#include "plan/settings.h"
#include "solve/columns.h"

/* An axis runs over a parameter, or over one of these. */
enum { AXIS_MEMBER = MAX_PARAMETERS, AXIS_POINT, AXIS_ROW, AXIS_DIRECTION, MAX_AXES = 16 };
enum { MAX_FOLLOWED = 2 };
enum { DIRECTION_UP, DIRECTION_DOWN };

extern const char *const direction_names[3]; /* ends with NULL */

typedef struct {
    const char *name;
    int id;
    int variable; /* whose start it is, or -1 */
    size_t count;
    size_t stride; /* between neighbours, in the flat row-major index */
} axis;

typedef struct {
    const settings *settings; /* borrowed, or with --points a copy within `bound` */
    struct bound_design *bound;
    model model;
    int constant_of[MAX_CONSTANTS]; /* the parameter that gives each of its constants, */
    int start_of[MAX_DIM];          /* and each start; or NO_PARAMETER */
    run_spec spec;
    column_list columns;
    axis axes[MAX_AXES];
    int rank;
    unsigned start_axes; /* bit a for axis a */
    const axis *chained; /* or NULL */
    /* The columns of --points. Each has the count and the stride of the axis `row`. */
    const axis *along_rows;
    int along_rows_count;
    size_t points;
    bool basins;  /* attractors are looked for */
    bool thinned; /* less is kept of each orbit than in a small sweep */
    /* Under follow the plan is that of a table: see table.h. Else there is no followed axis. */
    int followed_count;
    axis followed[MAX_FOLLOWED];
    column_id first_own_column;
    char point_name[NAME_SIZE]; /* of the axis `point` or `row` */
    struct {
        axis axes[MAX_AXES];
        int rank;
        unsigned start_axes;
        size_t points;
        run_spec spec;
    } grid;
} plan;

/* A plan points into itself, and so cannot be copied. */
bool plan_make(plan *p, const settings *s, failure *why);
void plan_free(plan *p);

/* Afresh, for whoever has changed the spec. */
bool plan_list_columns(plan *p, failure *why);

/* The settings as config text, with the plan's choices put in. The caller frees it. */
char *plan_config(const plan *p);

/* At every point. */
static inline bool plan_is_noisy(const plan *p) {
    return p->settings->parameters[PARAMETER_NOISE].from > 0 || p->model.system->noise_count > 0;
}

/* The numbers in an entry of the column, which is 0 if the result does not have it. */
static inline size_t plan_width(const plan *p, column_id id) {
    return p->columns.at[id].width;
}

/* How an axis is stored. */
column axis_scale(const plan *p, const axis *a);

/* The words for its values, or NULL if they are numbers. */
const char *const *axis_flags(const axis *a);

/* A set of axes is a mask, with bit a for axis a. `ordinal` counts row-major through the axes of a
 * set, and the result is their part of the flat index. */
size_t plan_spread_over(const plan *p, unsigned set, size_t ordinal);

/* NULL if the sweep has no such axis. */
const axis *plan_axis(const plan *p, int id);

/* The variable whose start a parameter is, or -1. */
int plan_started_by(const plan *p, int id);

static inline size_t axis_index(const axis *a, size_t index) {
    return index / a->stride % a->count;
}

static inline bool axis_is_start(const axis *a) {
    return a->variable >= 0;
}

static inline bool axis_is_parameter(const axis *a) {
    return a->id < MAX_PARAMETERS;
}

/* Whether parameters change along it. */
static inline bool axis_is_swept(const axis *a) {
    return axis_is_parameter(a) || a->id == AXIS_ROW;
}

/* The parameter's value, or i itself for rows, members and directions. */
double plan_axis_value(const plan *p, const axis *a, size_t i);

/* With the start as the settings give it: before any draw, and outside any chain. */
void plan_point(const plan *p, size_t index, point *out);

/* With its real start: where the link before it ended, or else one that is drawn. A chain starts
 * afresh after an overflow, whose `end` is NaN. For a first link that is NULL. */
void plan_point_after(const plan *p, size_t index, const double *end, point *out);

/* Under --continue the sweep falls into chains, whose links run up the axis and then down it.
 * Otherwise each point is a chain of one link. */
size_t plan_links(const plan *p);
size_t plan_chains(const plan *p);
size_t plan_chain_index(const plan *p, size_t chain, size_t link);
void plan_locate(const plan *p, size_t index, size_t *chain, size_t *link);

/* A slice is all the starts for one choice of everything else. Both count in row-major order. */
size_t plan_starts(const plan *p);
size_t plan_slice_index(const plan *p, size_t slice, size_t start);
size_t plan_slice_of(const plan *p, size_t index);
