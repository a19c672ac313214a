/* A selection reduced to the bins of one axis, and the panels that show it. */
#pragma once

#include "analysis/moments.h"
#include "plot/ruler.h"
#include "plot/subject.h"
#include "report/survey.h"

typedef enum {
    CURVE_EXPONENT,
    CURVE_ERROR_BAND,
    CURVE_SECOND_EXPONENT,                                /* and those after it */
    CURVE_MEAN = CURVE_SECOND_EXPONENT + LATER_EXPONENTS, /* of the exponent */
    CURVE_DEVIATION, /* the band of one standard deviation around it */
    CURVE_UNRESOLVED_EXPONENT,
    CURVE_COUNT
} curve;

typedef struct {
    size_t points, kinds[KIND_COUNT];
    size_t example; /* a point that stayed finite and has a section, or NO_POINT */
    size_t resting; /* a flow's equilibrium, or NO_POINT */
    span curves[CURVE_COUNT];
    moments exponents;
} profile_bin;

typedef struct {
    ruler ruler;    /* one bin for everything, if the subject has no axis */
    unsigned kinds; /* the mask of those that occur */
    bool flow;
    profile_bin bins[MAX_BINS];
} profile;

/* NULL on failure. The caller frees it. */
profile *profile_take(const canvas *c, const subject *s, failure *why);

span profile_span(const profile *p, curve which);

/* For a curve that may be jagged. */
static inline pen profile_pen(const profile *p) {
    return p->ruler.bins > 500 ? PEN_HAIRLINE : PEN_LINE;
}

/* Begins a panel whose x axis another panel labels. */
void profile_panel(canvas *c, const profile *p, box place, scale up);

/* Each runs through the least and the greatest value in every bin. */
void profile_draw_line(canvas *c, const profile *p, curve which, pen with, ink colour,
                       const char *title);
void profile_draw_band(canvas *c, const profile *p, curve which, ink colour, const char *title);

/* The same values, as rows for a layer that the caller draws. */
void profile_add_points(canvas *c, const profile *p, curve which);

/* Whole panels. The shares of the regimes label the x axis, and have their key at the foot. */
void profile_exponent_panel(canvas *c, const profile *p, box place, bool keyed);
void profile_shares_panel(canvas *c, const profile *p, box place);

#define REGIME_STRIP ACROSS_PAGE(0.155, 0.185)
