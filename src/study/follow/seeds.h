/* Solutions to start branches from, at the points of the axis. They are the attractors that a sweep
 * from many starts settles on, and what Newton's method makes of those starts. */
#pragma once

#include "study/follow/arc.h"

/* Sets the problem's scales too. The seeds have no free unknowns, and come in the order in which
 * they are best followed. `starts` is about how many to draw in all. */
void seeds_find(problem *p, size_t starts, int threads, arc *out);

/* The start of the branch through a seed, or NULL. */
solution *seeds_refine(const problem *p, const solution *seed);
