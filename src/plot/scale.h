/* A panel's axes: their ranges, labels and ticks. `name` is gnuplot's: "x", "y" or "cb". */
#pragma once

#include "plot/canvas.h"

#define SCALE_USUAL_DEPTH 1e4 /* of a logarithmic scale for values that reach 0 */

/* An angular scale is even, and has its ticks at fractions of pi if it is wide enough. */
typedef enum { SCALE_EVEN, SCALE_LOGARITHMIC, SCALE_ANGULAR } spacing;

typedef struct {
    span range;
    const char *label; /* NULL leaves out the numbers too, for an axis that another panel labels */
    int ticks;         /* at most, roughly */
    spacing spacing;
} scale;

/* With the range and the spacing that the user wishes for its quantity, which the label names. */
scale scale_wished(const canvas *c, const char *name, scale s);

/* This grants the wishes too. */
void scale_set(canvas *c, const char *name, scale s);

/* For an axis that another panel labels, given with that label. */
void scale_set_bare(canvas *c, const char *name, scale s);

/* Of a logarithmic scale over those positive values. */
span scale_framed_decades(span values);

/* With a tick at each of these values, whose numbers must be short. */
void scale_set_marked(canvas *c, const char *name, scale s, const double *values, size_t count);
