/* How the host begins and judges the runs of a method that has loops of its own. */
#pragma once

#include "solve/outcome.h"

typedef struct oversight {
    /* Completes a point's first trial, whose steps are AUTOMATIC unless they were given. */
    void (*begin)(const run_spec *r, trial *t);
    /* `overflows` counts the point's runs with coarser steps that have overflowed. */
    step_verdict (*judge)(const run_spec *r, const trial *t, const step_evidence *e, int overflows);
    /* Of a run that has ended at `state`: takes back the regime or the exponents that it cannot
     * vouch for. False if its steps were sound, but what came of them is not the equation's. */
    bool (*review)(outcome *o, const motion_evidence *motion, const double *state, regime *found);
} oversight;

extern const oversight map_oversight, delay_oversight;
