/* Equations that share their highest derivatives, solved for them. */
#pragma once

#include "expr/graph.h"
#include "kernels/job.h"

/* The sum over k of masses[i][k] u_k is forces[i]. */
typedef struct {
    int count;
    expression masses[MAX_DIM][MAX_DIM], forces[MAX_DIM];
} mass_system;

/* Leaves the u in place of the forces, and returns -1. Or else it returns the first u that the
 * equations leave open, whatever the values of their leaves. */
int masses_solve(graph *g, mass_system *m);
