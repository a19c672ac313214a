/* Choosing a point's steps per period, and judging them by what its run found. */
#ifndef DUFFING_RUN_STEPS_H
#define DUFFING_RUN_STEPS_H

#include "sweep/datasets.h"
#include "sweep/model.h"

/* The ladder runs 64, 128, 192, 256, 384, 512, 768, ... so that many points share one table of the
 * force. RK4 starts at 256. */
enum { LOWEST_RUNG = 64, HIGHEST_RUNG = 131072 };

/* The lowest rung that is at least `steps`, or else the highest. */
int steps_rung(double steps);

/* Steps from one renormalisation to the next. */
int steps_window(const recipe *r);

int steps_first_guess(const outlook *o, const recipe *r);

typedef struct {
    int steps;
    bool overflowed;
    double local_error;    /* of the worst probed step, as a share of the orbit's size */
    double stiffness_max;  /* the largest (rate x step)^2 */
    double stiffness_cube; /* the mean of (rate x step)^6 */
    double mean_trace;
    double exponent_sum; /* NaN without Jacobians */
} step_evidence;

typedef struct {
    status status; /* if the run is left as it is */
    int next;      /* the rung to try instead, or 0 if there is no need or none is left */
} step_verdict;

/* `overflows` counts the point's runs on coarser rungs that have overflowed. */
step_verdict steps_judge(const outlook *o, const recipe *r, const step_evidence *e, int overflows);

#endif
