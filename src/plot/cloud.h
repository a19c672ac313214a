/* Section points for each bin of a profile: from the file, or else by following orbits onward. */
#pragma once

#include "plot/profile.h"

/* With fewer values than this, cells would be wide enough to look like dashes. */
enum { CLOUD_MOST_DOTTED = 128 };

enum { CLOUD_DEPTH = 400 };

typedef struct {
    const subject *subject;
    const profile *profile;
    int variable;
    span range;
    double rest[MAX_BINS]; /* at a flow's equilibrium, or NaN */
    size_t count[MAX_BINS];
    double values[MAX_BINS][CLOUD_DEPTH]; /* of the orbits that were followed onward */
    /* From cloud_count. */
    ruler rows;
    uint32_t hits[MAX_BINS][MAX_BINS]; /* by row, then column */
    size_t all[MAX_BINS],
        shown[MAX_BINS]; /* a column's points, and those of them within the rows */
} cloud;

/* NULL on failure. The caller frees it. */
cloud *cloud_gather(const subject *s, const profile *p, int variable, failure *why);

/* Sorts every point into so many rows of the scale. */
bool cloud_count(cloud *k, scale up, size_t rows, failure *why);
