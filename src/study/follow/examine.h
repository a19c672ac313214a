/* What a solution's shots say of it: its measures, its multipliers, and on a curve the conditions
 * that it has to meet. */
#pragma once

#include "study/follow/linear.h"

/* Sets all that is `found`, and the sections. False if the multipliers are not finite. */
bool examine_solution(const linearisation *l);

/* The test that is 0 at a bifurcation of that kind. */
/* An equilibrium's eigenvalues may change by many decades along a branch. Their unit then follows
 * them, or else their slope, which is what remains at a bifurcation. */
void examine_renew_rate(const solution *before, solution *s);

test_id examine_test_of(row_kind kind);

/* The conditions of a curve: one fewer than it has free unknowns. Each gradient takes `length`
 * numbers of `room`. False if there is no memory. */
bool examine_conditions(const linearisation *l, double *room, condition_row *out);

/* For a curve of branch points, whose conditions depend on those. */
bool examine_null_vectors(const linearisation *l);
