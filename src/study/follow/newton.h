/* Takes a guess onto its branch or curve by Newton's method. */
#pragma once

#include "study/follow/solution.h"

enum { ACROSS_THE_ARC = -1 };

typedef struct {
    int pinned;       /* the axis whose place stays as it is, or ACROSS_THE_ARC */
    double precision; /* of the last correction, in lengths along the arc */
    double farthest;  /* and the most that the first may be */
    bool rebases;     /* the solution gets sizes and planes of its own, to step on from */
    double expected;  /* the first correction, roughly; or 0 */
} correction;

/* A row's measures are those of the shots before the last correction. */
#define ROW_PRECISION 2e-8
#define FINE_PRECISION 1e-10

/* On success it has its findings, and a tangent that points the way of the guess's. Else only its
 * `leaps` mean anything, which are those of the last shots that arrived. */
bool newton_correct(const problem *p, solution *s, correction how);

/* The same for a solution that is to stay as it is. Its tangent is kept if it `is_singular`. */
bool newton_examine(const problem *p, solution *s, bool is_singular);

/* At a branch point: turns the tangent to the other branch, at right angles. */
bool newton_turn_off(const problem *p, solution *s);
