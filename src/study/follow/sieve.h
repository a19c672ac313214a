/* Runs starts until they come round again, and keeps the solutions that Newton's method then finds.
 */
#pragma once

#include "study/follow/arc.h"

typedef struct {
    double place; /* on the axis */
    double state[MAX_MATRIX_DIM];
    bool solves; /* Newton's method is to seek a cycle from there, which is dear */
    bool scouts; /* it is given up as soon as it takes the problem's whole effort */
} trial_start;

/* Of the runs that stay bounded. It is empty while `attempts` is 0. */
typedef struct {
    double least[MAX_MATRIX_DIM], most[MAX_MATRIX_DIM];
    int attempts; /* the most in one round */
} sweep_reach;

void sieve_widen(sweep_reach *reach, int dimension, const double *least, const double *most,
                 int attempts);

/* Both add to `found` what it does not have yet. The first widens `reach`, and counts
 * the rounds in which a start has escaped or taken the whole effort. */
size_t sieve_sweep(const problem *p, const trial_start *starts, size_t count, arc *found,
                   sweep_reach *reach);
void sieve_solve(const problem *p, const trial_start *starts, size_t count, arc *found);
