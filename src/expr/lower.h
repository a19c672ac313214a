/* From mathematics to the kernels' instructions. What is constant becomes a coefficient, which the
 * host works out; what depends on time alone becomes a force, from tabulated waves where it can;
 * and sums of products become FMAs. */
#pragma once

#include "expr/graph.h"
#include "kernels/job.h"

enum { MAX_WAVES = 7 };

/* Of the phase p, which rises from 0 to 1 over a period. */
typedef struct {
    enum { WAVE_OF_SINE, WAVE_OF_COSINE, WAVE_OF_PHASE } shape;
    double harmonic; /* as in sin(2 pi harmonic p) */
} wave;

enum { MAX_FORCES = 192 };
enum { MAX_HARMONICS = (MAX_WAVES - 1) / 2 }; /* further ones are worked out from the phase */

/* Set the first four fields, and zero the rest. Running out of room sets the graph's `full`. */
typedef struct {
    graph *graph;
    /* The value of each constant, or NaN where it is swept. A coefficient that is 0, 1 or -1 all
     * through the sweep drops out of the code, which changes no bit. */
    const double *fixed;
    expression omega; /* the leaf, or NO_NODE for a flow */
    bool uses_time;
    expression coefficients[MAX_COEFFICIENTS]; /* as mathematics */
    int coefficient_count;
    expression forces[MAX_FORCES]; /* as instructions */
    int force_count;
    wave waves[MAX_WAVES];
    int wave_count;
    double harmonics[MAX_HARMONICS];
    int harmonic_count;
    expression *known; /* 1 + what each node has become */
} lowering;

/* False if there is no memory. */
bool lower_begin(lowering *l);
void lower_end(lowering *l);

expression lower(lowering *l, expression e);
