/* A shot is a short run with adaptive steps, from any moment to any other, that gives the Jacobian
 * of its end. Each lane has its own length. Only the CPU takes shots, a vector at a time. */
#ifndef DUFFING_KERNELS_SHOT_H
#define DUFFING_KERNELS_SHOT_H

#include "kernels/job.h"

/* An entry of the log: where a step has ended, in periods; 1 if the orbit has leapt in it or is
 * held on a switch, and else 0; the largest entry of the Jacobian so far, with the variables in
 * their scales; the swelling so far; and the state. */
enum { LOG_POSITION, LOG_LEAP, LOG_GROWTH, LOG_SWELLING, LOG_STATE };

/* The job's row `step` holds the period: that of the forcing, or a flow's whole duration. Its
 * `sections` is the room for crossings, and a forced orbit makes one at the end of each period. */
typedef struct {
    job job;
    int from, until; /* rows: in periods, the first of them below 1 */
    int longest;     /* row: the longest step, in periods */
    int leaps;       /* row: how often the state or its rates have jumped */
    int leapt;       /* row: whether they have in this step */
    int swelling;    /* row: the e-folds that volume has gained, whatever it has lost between */
    int least, most; /* n rows each: the range of each variable at the ends of the steps */
    int log;         /* the first of `log_room` entries */
    int log_room;
    int differentiates;
    int measures; /* the peak */
    int keeps_crossings;
    int most_attempts, most_crossings;
    double escape; /* an orbit is lost beyond this many times a variable's scale */
} shot_job;

#endif
