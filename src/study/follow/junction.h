/* Where branches meet: the start of the one that leaves a bifurcation, and of the one that a cycle
 * is born from. */
#pragma once

#include "study/follow/march.h"

/* Whether another branch that is within the longest period meets this row's there. */
bool junction_is_at(const problem *p, const solution *row);

/* Whether `other` is that branch's row at the same junction. */
bool junction_is_shared(const problem *p, const solution *row, const solution *other);

/* The branch that leaves a bifurcation; without rows if it cannot be started. */
void junction_follow(const problem *p, const solution *row, branch *out);

/* For a row at which a cycle is born: a guess, without free unknowns, at what it is born from. It
 * lies a little to one side. NULL for any other row. */
solution *junction_guess_parent(const problem *p, const solution *row);

/* Gives the end of a cycle that has shrunk to a Hopf point the exact numbers of that. */
void junction_sharpen(const problem *p, const solution *hopf, solution *end);
