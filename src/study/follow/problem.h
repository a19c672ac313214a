/* What is followed: a model, and one or two of its constants, each across an interval. */
#pragma once

#include <stdatomic.h>

#include "base/monitor.h"
#include "plan/plan.h"
#include "solve/shot.h"

/* A constant's place on its axis runs from 0 to 1. */
typedef struct {
    int constant;
    const value *values;
} interval;

enum { MOST_EFFORT = 1 << 15 };

/* What the threads of a run share. Once anything is amiss every shot fails, and so all work ends.
 */
typedef struct {
    shooter shooter;
    monitor *monitor;
    atomic_bool out_of_memory;
    atomic_bool overfull; /* there were more branches than are followed */
} workshop;

typedef struct {
    const plan *plan;
    const model *model;
    workshop *shop;
    point base; /* has the other constants */
    interval axes[MAX_FOLLOWED];
    int axis_count;
    int longest_period;
    double tolerance;
    bool strict; /* the search's shots need that too, or they cross the section by noise */
    int effort;  /* the most attempted steps in a shot of the search for seeds */
    double scale[MAX_MATRIX_DIM]; /* of each variable, across the interval; 0 until that is known */
    double
        outer[MAX_MATRIX_DIM]; /* likewise, but of all that is found, however far from the starts */
} problem;

void problem_make(problem *p, const plan *from, workshop *shop);

/* Along one of two axes, with the other held at that value. */
problem problem_slice(const problem *whole, int along, double held);

double interval_value(const interval *a, double place);
double interval_place(const interval *a, double x);

/* The change of place that moves the constant by about that share of itself. */
double interval_difference(const interval *a, double place, double share);

void problem_point(const problem *p, const double *places, point *out);

static inline double problem_loosely(const problem *p, double tolerance) {
    return p->strict ? p->tolerance : tolerance;
}

/* Gives the memory back, and notes if that is NULL. */
void *problem_keep(const problem *p, void *memory);

bool problem_is_given_up(const problem *p);

bool problem_fire(const problem *p, const shot_order *order, shot *shots, size_t count);

/* What stands in for the shots of an equilibrium: the rates as `end`, and their Jacobian. */
void problem_take_rates(const problem *p, shot *shots, size_t count);

/* What to measure the changes of each variable against, for a motion within these bounds. */
void problem_sizes(const problem *p, const double *least, const double *most, double *size);

/* The largest difference between two states, as a share of its variable's size. */
double problem_gap(const problem *p, const double *a, const double *b, const double *size);
