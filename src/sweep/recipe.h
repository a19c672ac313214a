/* What a solver is asked for: points, and a recipe that they all follow. */
#ifndef DUFFING_SWEEP_RECIPE_H
#define DUFFING_SWEEP_RECIPE_H

#include <stdint.h>

#include "sweep/options.h"

enum { STATE_SIZE = 2, MAX_SAMPLES = 64, MAX_BATCHES = 20, MAX_HISTORY = 256 };

typedef struct {
    double value[PARAMETER_COUNT]; /* x0 and v0 are the real start: drawn, or the last link's end */
    uint32_t member;
    int steps; /* in a period, or AUTOMATIC */
} point;

typedef struct {
    int forcing;
    int method, precision;
    int transient, periods;
    int lyapunov; /* WITH_TWIN | WITH_JACOBIAN */
    int history;  /* running estimates to keep: at most `periods` and MAX_HISTORY */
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

static inline void point_start_at(point *p, const double *state) {
    p->value[PARAMETER_X0] = state[0];
    p->value[PARAMETER_V0] = state[1];
}

static inline int recipe_length(const recipe *r) {
    return r->transient + r->periods;
}

#endif
