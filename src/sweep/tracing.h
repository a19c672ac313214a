/* Follows orbits on from where they ended, to trace their sets and learn whether those attract. */
#ifndef DUFFING_SWEEP_TRACING_H
#define DUFFING_SWEEP_TRACING_H

#include "analysis/atlas.h"
#include "sweep/solver.h"

typedef struct {
    point point; /* with the steps that its run took */
    ending ending;
    atlas *atlas; /* which learns of the set */
} scout;

/* The scouts are all chaotic, or none is. */
bool tracing_run(solver *s, const recipe *sweep, const scout *scouts, size_t count, failure *why);

#endif
