/* What a finished run of one point has shown. The columns take their values from this. */
#pragma once

#include "analysis/stability.h"
#include "solve/lane.h"

/* Of a point that has ended early on its attractor. */
typedef struct {
    double time_run;   /* 0 for any other */
    double error;      /* of its largest exponent */
    bool lacks_detail; /* the sections or samples that are kept reach back into its approach */
} settlement;

/* Set the first eight fields. */
typedef struct {
    lane lane;
    const trial *trial;
    const run_spec *spec;
    const mark_list *marks;
    const adaptive_rows *own;
    const measure_rows *tally;
    const delay_rows *past;
    const settlement *settled;
    double steps, attempts; /* in a measured period, and in any, on average */
    double time;            /* that was measured */
    step_evidence evidence;
    status status;
    bool lost; /* the orbit has left no measures */
    double time_run, cycle_time, amplitude;
    multiplier_list multipliers;
    regime regime;
    int period;
    double growth, error; /* of the largest exponent: over that time, and per unit of it */
    double twin_growth;
    double growths[MAX_DIM]; /* of each exponent from the Jacobians, largest first */
    double measures[MAX_MEASURES], measure_errors[MAX_MEASURES];
} outcome;

/* Fills in the time and the evidence on the step. */
void outcome_read(outcome *o);

/* And then the rest, once the point is to run no more. */
void outcome_judge(outcome *o, status verdict);

/* Whether a flow's cycle is known, and can be run in one segment. */
static inline bool outcome_affords_lap(const outcome *o) {
    return o->cycle_time > 0 &&
           (o->spec->method->adaptive ||
            o->cycle_time <= trial_step(o->trial, o->spec) * MOST_AUTOMATIC_STEPS);
}
