/* A sweep with every choice made: its axes, and the point at each index. It never changes. */
#ifndef DUFFING_SWEEP_PLAN_H
#define DUFFING_SWEEP_PLAN_H

#include "sweep/datasets.h"

/* An axis runs over a parameter, or over one of these. */
enum { AXIS_MEMBER = PARAMETER_COUNT, AXIS_DIRECTION, MAX_AXES };
enum { DIRECTION_UP, DIRECTION_DOWN };

typedef struct {
    const char *name;
    int id;
    size_t count;
    size_t stride; /* between neighbours, in the flat row-major index */
} axis;

typedef struct {
    const settings *settings; /* borrowed */
    recipe recipe;
    axis axes[MAX_AXES];
    int rank;
    size_t points;
    bool basins;  /* attractors are looked for */
    bool thinned; /* less is kept of each orbit than in a small sweep */
} plan;

bool plan_make(plan *p, const settings *s, failure *why);

/* The settings as config text, with the plan's choices put in. The caller frees it. */
char *plan_config(const plan *p);

/* Whether the result file has the dataset. */
bool plan_yields(const plan *p, dataset_id id);

/* How an axis is stored. */
dataset axis_scale(const axis *a);

/* NULL if the sweep has no such axis. */
const axis *plan_axis(const plan *p, int id);

static inline size_t axis_index(const axis *a, size_t index) {
    return index / a->stride % a->count;
}

static inline bool axis_is_start(const axis *a) {
    return a->id == PARAMETER_X0 || a->id == PARAMETER_V0;
}

/* The parameter's value, or i itself for members and directions. */
double plan_axis_value(const plan *p, const axis *a, size_t i);

/* With the start as the settings give it: before any draw, and outside any chain. */
void plan_point(const plan *p, size_t index, point *out);

/* Moves a member's start by the first block of its random stream. */
void plan_scatter(const plan *p, const uint32_t words[4], point *member);

/* Under --continue the sweep falls into chains, whose links run up the axis and then down it.
 * Otherwise each point is a chain of one link. */
size_t plan_links(const plan *p);
size_t plan_chain_index(const plan *p, size_t chain, size_t link);
void plan_locate(const plan *p, size_t index, size_t *chain, size_t *link);

/* A slice is all the starts for one choice of everything else. Both count in row-major order. */
size_t plan_starts(const plan *p);
size_t plan_slice_index(const plan *p, size_t slice, size_t start);
size_t plan_slice_of(const plan *p, size_t index);

#endif
