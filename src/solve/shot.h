/* Short runs with their Jacobians, side by side in the lanes of one core. A shot's numbers do not
 * depend on which others it is taken with. */
#pragma once

#include "analysis/matrix.h"
#include "backend/backend.h"
#include "kernels/shot.h"
#include "model/model.h"

/* Any number of threads may use one at a time. */
typedef struct {
    const model *model;
    backend *cpu;
    const cpu_kernels *kernels;
} shooter;

/* Times are in forcing periods, or in a flow's own time, which starts at 0. */
typedef struct {
    const point *at; /* for its constants */
    double start[MAX_MATRIX_DIM];
    const double *size; /* of each variable; never 0 */
    double from, span;
    double first_step, longest_step; /* 0 leaves either to the shot */
    /* Room for the last crossings, oldest first, or NULL: a time from the start, and a state. */
    double *crossings;
    double *log; /* likewise for the first steps: see LOG_POSITION, which counts from the start */

    bool sound;   /* the orbit was not lost, */
    bool arrived; /* and no limit has cut the shot short */
    double end[MAX_MATRIX_DIM], slope[MAX_MATRIX_DIM], jacobian[MAX_ENTRIES];
    double least[MAX_MATRIX_DIM], most[MAX_MATRIX_DIM], amplitude;
    double swelling; /* with the Jacobian: the e-folds that volume has gained on the way */
    int attempts, steps, leaps;
    int crossed, kept; /* crossings: all, and those in the room */
} shot;

/* What the shots of one call have in common. */
typedef struct {
    double tolerance;
    bool differentiates, measures;
    int crossing_room, log_room;
    int most_attempts;
    int most_crossings; /* 0 for no limit */
    double escape;      /* times a variable's size, beyond which the orbit is lost; likewise */
} shot_order;

/* The model must locate its switches. The caller closes the shooter, whatever the outcome. */
bool shooter_open(shooter *s, const model *m, failure *why);
void shooter_close(shooter *s);

/* False if there is no memory. */
bool shooter_fire(const shooter *s, const shot_order *order, shot *shots, size_t count);
