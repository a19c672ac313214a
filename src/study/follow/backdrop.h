/* The sweep that a table's figures are drawn over. It is run afresh, finer than the table's own
 * grid, from the first of its starts. */
#pragma once

#include "store/arrays.h"
#include "store/reader.h"

typedef struct {
    arrays *results;
    /* By the first axis, and then the second. */
    const double *regime, *period, *status;
    const double *poincare; /* with one axis */
    size_t sections;        /* of each point */
    double steps;           /* of all points */
} backdrop;

/* Lowers the counts of points along each axis to what is done in a few seconds. */
bool backdrop_afford(const reader *file, size_t *counts, failure *why);

/* Over those intervals of the followed axes. The caller frees it, whatever the outcome. */
bool backdrop_run(const reader *file, const value *axes, backdrop *out, failure *why);
void backdrop_free(backdrop *b);
