/* A panel's axes: their ranges, labels and ticks. `name` is gnuplot's: "x", "y" or "cb". */
#ifndef DUFFING_PLOT_SCALE_H
#define DUFFING_PLOT_SCALE_H

#include "plot/canvas.h"

typedef struct {
    span range;
    const char *label; /* NULL leaves out the numbers too, for an axis that another panel labels */
    int ticks;         /* at most, roughly */
    bool logarithmic;
} scale;

void scale_set(canvas *c, const char *name, scale s);

/* Replaces the ticks. */
void scale_mark(canvas *c, const char *name, const double *values, size_t count);

#endif
