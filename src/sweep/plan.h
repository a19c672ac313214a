/* A sweep with every choice made: its axes, and the point at each index. It never changes. */
#ifndef DUFFING_SWEEP_PLAN_H
#define DUFFING_SWEEP_PLAN_H

#include "sweep/datasets.h"
#include "sweep/model.h"

/* An axis runs over a parameter, or over one of these. */
enum { AXIS_MEMBER = MAX_PARAMETERS, AXIS_DIRECTION, MAX_AXES = 16 };
enum { DIRECTION_UP, DIRECTION_DOWN };

typedef struct {
    const char *name;
    int id;
    int variable; /* whose start it is, or -1 */
    size_t count;
    size_t stride; /* between neighbours, in the flat row-major index */
} axis;

typedef struct {
    const settings *settings; /* borrowed */
    model model;
    recipe recipe;
    axis axes[MAX_AXES];
    int rank;
    unsigned start_axes; /* bit a for axis a */
    const axis *chained; /* or NULL */
    size_t points;
    bool basins;  /* attractors are looked for */
    bool thinned; /* less is kept of each orbit than in a small sweep */
} plan;

/* A plan points into itself, and so cannot be copied. */
bool plan_make(plan *p, const settings *s, failure *why);
void plan_free(plan *p);

/* The settings as config text, with the plan's choices put in. The caller frees it. */
char *plan_config(const plan *p);

/* Whether the result file has the dataset. */
bool plan_yields(const plan *p, dataset_id id);

/* How an axis is stored. */
dataset axis_scale(const plan *p, const axis *a);

/* NULL if the sweep has no such axis. */
const axis *plan_axis(const plan *p, int id);

static inline size_t axis_index(const axis *a, size_t index) {
    return index / a->stride % a->count;
}

static inline bool axis_is_start(const axis *a) {
    return a->variable >= 0;
}

static inline bool axis_is_parameter(const axis *a) {
    return a->id < MAX_PARAMETERS;
}

/* The parameter's value, or i itself for members and directions. */
double plan_axis_value(const plan *p, const axis *a, size_t i);

/* With the start as the settings give it: before any draw, and outside any chain. */
void plan_point(const plan *p, size_t index, point *out);

/* Moves two variables of a member's start by one of the first blocks of its random stream. */
void plan_scatter(const plan *p, int block, const uint32_t words[4], point *member);

static inline int plan_start_blocks(const plan *p) {
    return p->settings->spread > 0 ? (p->model.dimension + 1) / 2 : 0;
}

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

#endif
