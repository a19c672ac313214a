/* Follows orbits on from where they ended, to trace their sets and learn whether those attract. */
#pragma once

#include "analysis/limit_sets.h"
#include "solve/solver.h"

typedef struct {
    point point; /* where its run ended, with the steps that it took */
    ending ending;
    bool on_torus;
    limit_sets *known; /* which learns of the set */
} seed;

/* The seeds all end on clouds, or none does. */
bool tracing_run(solver *s, const run_spec *sweep, const seed *seeds, size_t count, failure *why);

/* For going on from the ends of a sweep, by the kernels that tracing needs anyway. */
run_spec tracing_spec(const run_spec *sweep, int periods);
