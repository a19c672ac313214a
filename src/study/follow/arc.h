/* Solutions in their order along a branch or a curve. */
#pragma once

#include "study/follow/solution.h"

typedef struct {
    solution **rows;
    size_t count, room;
} arc;

/* It runs both ways from its start, which is the first row of each arm. The second may be empty. */
typedef struct {
    arc arms[2];
} branch;

/* Takes the row over, and frees it if there is no room. False then, or for NULL. */
bool arc_add(const problem *p, arc *a, solution *row);

/* Frees the rows from that one on. */
void arc_cut(arc *a, size_t count);
void arc_free(arc *a);

size_t branch_count(const branch *b);

/* From the end of the second arm to that of the first. */
solution *branch_row(const branch *b, size_t i);

void branch_free(branch *b);

/* Whether the step from `a` to `b` passes through the solution. If `met` is given, the answer is
 * checked in any case; the caller then gets the row there, and *s is how far along that lies. */
bool arc_step_passes(const problem *p, const solution *a, const solution *b, const solution *target,
                     solution **met, double *s);

bool branch_passes(const problem *p, const branch *b, const solution *target);
