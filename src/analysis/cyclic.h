/* The linear equations of multiple shooting, for m nodes y_i of d numbers each:
 *
 *     J_i y_i + C_i c - y_(i+1) = 0,     y_m = y_0
 *
 * Rotations take out all nodes but the first, so no product of the J_i is formed, and the solution
 * keeps its digits however unstable the cycle is. */
#pragma once

#include <stddef.h>

#include "kernels/job.h"

enum { MOST_FURTHER = 4, MOST_COLUMNS = MAX_MATRIX_DIM + 1 + MOST_FURTHER };

/* Each matrix has d rows, and `columns` for a node and c. */
typedef struct {
    int nodes, dimension, columns;
    double *blocks;    /* [J_i C_i], one after another */
    double *responses; /* y_i, from y_0 and c */
    double *closing;   /* what y_0 and c must make 0 */
    double *room;      /* cyclic_room numbers */
} cyclic_system;

size_t cyclic_room(int nodes, int dimension, int columns);

void cyclic_condense(const cyclic_system *s);
