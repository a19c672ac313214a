/* Choosing a point's steps per period, and judging them by what its run found. */
#pragma once

#include "solve/spec.h"

/* These numbers are part of the file format. */
typedef enum {
    STATUS_OK,
    STATUS_ESCAPED,
    STATUS_UNRESOLVED,
    STATUS_PENDING,
    STATUS_STOPPED,
    STATUS_UNDEFINED,
    STATUS_COUNT
} status;

/* Automatic steps go 64, 128, 192, 256, 384, 512, 768, ... so that many points share one table of
 * the force. RK4 starts at 256. */
enum { FEWEST_AUTOMATIC_STEPS = 64, MOST_AUTOMATIC_STEPS = 131072 };

/* The fewest of those that is at least `steps`, or else the most. */
int steps_round_up(double steps);

/* Steps from one renormalisation to the next. */
int steps_window(const run_spec *r);

/* Whether the kernels check every step, as kernels/measure/roughness.h says. */
bool steps_are_all_checked(const run_spec *r);

/* The roughness at which smooth motion errs by `tolerance` in a step. */
double steps_roughest(double tolerance);

int steps_first_guess(const forecast *o, const run_spec *r);

typedef struct {
    int steps;
    bool overflowed;
    int fault;             /* of an adaptive method */
    double local_error;    /* of the worst probed step, as a share of the orbit's size */
    double roughness;      /* of the worst window, as a share of its variable's scale */
    double scale_ratio;    /* of the largest variable to the least that moves; 0 if not known */
    double stiffness_max;  /* the largest (rate x step)^2 */
    double stiffness_cube; /* the mean of (rate x step)^6 */
    double mean_trace;
    double exponent_sum; /* NaN without Jacobians */
} step_evidence;

typedef struct {
    status status;    /* if the run is left as it is */
    int next;         /* the steps to try instead, or 0 if there is no need or none is left */
    const method *by; /* the method to go on to, or NULL */
} step_verdict;

/* How many times more fixed steps the worst check asks for: at most 1 if all pass. */
double steps_shortfall(const forecast *o, const run_spec *r, const step_evidence *e);

/* `overflows` counts the point's runs with coarser steps that have overflowed. */
step_verdict steps_judge(const forecast *o, const run_spec *r, const step_evidence *e,
                         int overflows);
