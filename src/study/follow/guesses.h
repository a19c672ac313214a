/* Newton's method on many guesses side by side, each at its own place and in one shot. */
#pragma once

#include "study/follow/arc.h"

#define SEED_TOLERANCE 1e-7

typedef struct {
    const arc *solutions; /* or NULL */
    bool stable_too;
} old_news;

/* They have no free unknowns, and are all cycles or all equilibria; some may be NULL. One that does
 * not converge is freed, and set to NULL. So is one that heads for what is known. */
void guesses_converge(const problem *p, solution **guesses, size_t count, old_news known);
