/* The attractors of one slice of a study of basins, as its result file lists them. */
#pragma once

#include "analysis/limit_sets.h"
#include "store/reader.h"

typedef struct {
    size_t count;
    double period[MAX_ATTRACTORS]; /* 0 for all but a cycle */
    double fraction[MAX_ATTRACTORS];
    double state[MAX_ATTRACTORS * MAX_DIM]; /* one point of each, with no room between them */
    double entropy;                         /* of the basins */
} attractor_table;

/* Of the slice that holds the point `index`. */
bool attractors_read(const reader *file, size_t index, attractor_table *out, failure *why);
