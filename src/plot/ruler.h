/* Cuts a swept axis into no more bins than a picture can show, in rising order. */
#pragma once

#include "plan/plan.h"
#include "plot/scale.h"

enum { MAX_BINS = 1024 };

typedef struct {
    const plan *plan;
    const axis *axis; /* NULL for a ruler over anything else */
    bool logarithmic;
    size_t bins;
    double centre[MAX_BINS], edge[MAX_BINS + 1];
} ruler;

/* A bin for each value if there are at most `bins` of them. Rows along a curve go by a column. */
void ruler_along(ruler *r, const plan *p, const axis *a, size_t bins);

void ruler_over(ruler *r, span range, size_t bins);

static inline span ruler_range(const ruler *r) {
    return (span){r->edge[0], r->edge[r->bins]};
}

/* The value at a share of the way along. */
double ruler_value(const ruler *r, double share);

/* The nearest bin: to a value, and to a point of the sweep. */
size_t ruler_bin(const ruler *r, double x);
size_t ruler_bin_of_point(const ruler *r, size_t index);

void ruler_set_scale(const ruler *r, canvas *c, const char *name, bool labelled);
