/* Cuts a swept axis into no more bins than a picture can show, in rising order. */
#pragma once

#include "plan/plan.h"
#include "plot/scale.h"

enum { MAX_BINS = 1024, NO_BIN = MAX_BINS };

typedef struct {
    const plan *plan;
    const axis *axis; /* NULL for a ruler over anything else */
    bool logarithmic, zoomed;
    span range;    /* that is shown; in a zoom it may differ from that of the bins */
    size_t values; /* of the axis, that lie in the bins */
    size_t bins;
    double centre[MAX_BINS], edge[MAX_BINS + 1];
} ruler;

/* A bin for each value if there are at most `bins` of them. Rows along a curve go by a column. It
 * covers the range that is wished for that side. */
void ruler_along(ruler *r, const canvas *c, side_id side, const plan *p, const axis *a,
                 size_t bins);

void ruler_over(ruler *r, span range, size_t bins);
void ruler_over_scale(ruler *r, scale s, size_t bins);

static inline span ruler_range(const ruler *r) {
    return r->range;
}

phrase ruler_label(const plan *p, const axis *a, side_id side);

/* The value at a share of the way along. */
double ruler_value(const ruler *r, double share);

/* The nearest. */
size_t ruler_bin(const ruler *r, double x);

/* NO_BIN for a value, or a point of the sweep, that lies outside all. */
size_t ruler_find(const ruler *r, double x);
size_t ruler_bin_of_point(const ruler *r, size_t index);

void ruler_set_scale(const ruler *r, canvas *c, const char *name, bool labelled);
