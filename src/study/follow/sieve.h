/* Runs starts until they come round again, and keeps the solutions that Newton's method then finds.
 */
#pragma once

#include "study/follow/arc.h"

typedef struct {
    double place; /* on the axis */
    double state[MAX_DIM];
} trial_start;

/* Both add to `found` what it does not have yet. The first widens `reach` to how far each variable
 * goes, in the runs that stay bounded. */
void sieve_sweep(const problem *p, const trial_start *starts, size_t count, arc *found,
                 double *reach);
void sieve_solve(const problem *p, const trial_start *starts, size_t count, arc *found);
