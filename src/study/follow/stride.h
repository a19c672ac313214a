/* How long a step along an arc may be. */
#pragma once

#include "study/follow/solution.h"

#define FIRST_STRIDE 2e-3
#define SHORTEST_STRIDE 1e-9

double stride_longest(const problem *p, const solution *from);

/* The step's length over that which would suit it, by how far the tangent and the tests move. */
double stride_strain(const solution *a, const solution *b);

/* Two bifurcations that lie close together leave a test with the same sign on both sides, but it
 * dips between. For three steps' ends in a row, this gives how far from `a` such a dip may lie
 * unseen, or 0. */
double stride_find_dip(const solution *before, const solution *a, const solution *b);
