/* What a solver is asked for: points, and a recipe that they all follow. */
#ifndef DUFFING_SWEEP_RECIPE_H
#define DUFFING_SWEEP_RECIPE_H

#include <stdint.h>

#include "kernels/job.h"
#include "options/settings.h"

enum { MAX_SAMPLES = 64, MAX_BATCHES = 20, MAX_HISTORY = 256 };

typedef struct model model;

typedef struct {
    double value[PARAMETER_COUNT]; /* but for x0 and v0 */
    double start[MAX_DIM];         /* as given, as drawn, or where the last link ended */
    size_t index;                  /* in the sweep, which gives a typed equation's constants */
    uint32_t member;
    int steps; /* in a period, or AUTOMATIC */
} point;

typedef struct {
    const model *model;
    int forcing;
    int method, precision;
    int transient, periods;  /* for a flow, segments */
    double early_time, time; /* what those add up to, for a flow */
    int steps;               /* as given, or AUTOMATIC */
    int lyapunov;            /* WITH_TWIN | WITH_JACOBIAN */
    int history;             /* running estimates to keep: at most `periods` and MAX_HISTORY */
    int poincare, trajectory;
    int samples; /* of the trajectory in a period; divides every point's steps */
    uint64_t seed;
    bool trusted; /* the points' steps have passed their checks in an earlier run */
} recipe;

/* The moments at which the kernels note the growth, and what each is for. */
typedef struct {
    int count;
    int period[1 + MAX_HISTORY + MAX_BATCHES]; /* rising, the transient included */
    int history[MAX_HISTORY];                  /* the mark of each running estimate */
    int batches;
    int batch_end[MAX_BATCHES]; /* the mark that ends each batch of the error bar */
} mark_list;

void recipe_marks(const recipe *r, mark_list *marks);

/* MAX_SAMPLES, or the largest smaller divisor of a given number of steps. */
int recipe_samples(int steps);

/* For following orbits on from the end of a run of `r`: no transient, exponents or detail. */
recipe recipe_onward(const recipe *r, int periods);

/* The length in time of one measured period. */
double recipe_period(const recipe *r, const point *p);

static inline int recipe_length(const recipe *r) {
    return r->transient + r->periods;
}

#endif
