/* Section points for each bin of a profile: from the file, or else by following orbits onward. */
#pragma once

#include "plot/profile.h"

enum { CLOUD_DEPTH = 1024 };

/* Starts out all zero. */
typedef struct {
    int variable;
    span range;
    double rest[MAX_BINS]; /* at a flow's equilibrium, or NaN */
    size_t count[MAX_BINS];
    double values[MAX_BINS][CLOUD_DEPTH];
} cloud;

bool cloud_gather(cloud *out, const subject *s, const profile *p, failure *why);
