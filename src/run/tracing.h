/* Follows orbits on from where they ended, to trace their sets and learn whether those attract. */
#ifndef DUFFING_RUN_TRACING_H
#define DUFFING_RUN_TRACING_H

#include "analysis/atlas.h"
#include "run/solver.h"

typedef struct {
    point point; /* where its run ended, with the steps that it took */
    ending ending;
    bool on_torus;
    atlas *atlas; /* which learns of the set */
} scout;

/* The scouts all end on clouds, or none does. */
bool tracing_run(solver *s, const recipe *sweep, const scout *scouts, size_t count, failure *why);

#endif
