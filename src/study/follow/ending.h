/* Whether an arc ends at a row, and why. */
#pragma once

#include "study/follow/solution.h"

/* For the row that a step has just reached. */
row_reason ending_reason(const problem *p, const solution *start, const solution *s);

/* For one from which no step succeeds. If it all but lies on an edge, it is put there. */
row_reason ending_of_stall(const problem *p, solution *s, bool grazes);

/* Whether it lies on an edge, or within that margin, and points out. */
bool ending_heads_out(const problem *p, const solution *s, double margin);

/* An arc may run into a point that is too singular to step over: a cycle shrinks to a Hopf point,
 * or a curve of folds meets one of other bifurcations. After the step from `a` to `b`, this gives
 * how far ahead that lies, or infinity. */
double ending_vertex_ahead(const problem *p, const solution *a, const solution *b);

/* The row at that vertex, by extrapolation; NULL if it is still too far for that. */
solution *ending_at_vertex(const problem *p, const solution *b, double ahead);
