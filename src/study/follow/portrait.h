/* The whole orbit of a table's row, for a figure. */
#pragma once

#include "study/follow/solution.h"

typedef struct {
    double *states, *times; /* once round; the caller frees both */
    size_t count;
    double place; /* the first axis's value, as it is drawn */
    bool closes;  /* else the cycle is too unstable to be found again from one state */
} portrait;

/* What the table has of the row. */
typedef struct {
    double places[MAX_FOLLOWED], state[MAX_MATRIX_DIM], period, cycle_time;
} table_row;

/* If `wanted` is not NaN, the orbit is moved to that value of the only axis, where that works. */
bool portrait_take(const plan *table, const table_row *row, double wanted, portrait *out,
                   failure *why);
