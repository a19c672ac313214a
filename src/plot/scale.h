/* A panel's axes: their ranges, labels and ticks. `name` is gnuplot's: "x", "y" or "cb". */
#pragma once

#include "plot/canvas.h"

/* An angular scale is even, and has its ticks at fractions of pi if it is wide enough. */
typedef enum { SCALE_EVEN, SCALE_LOGARITHMIC, SCALE_ANGULAR } spacing;

typedef struct {
    span range;
    const char *label; /* NULL leaves out the numbers too, for an axis that another panel labels */
    int ticks;         /* at most, roughly */
    spacing spacing;
} scale;

void scale_set(canvas *c, const char *name, scale s);

/* With a tick at each of these values, whose numbers must be short. */
void scale_set_marked(canvas *c, const char *name, scale s, const double *values, size_t count);
