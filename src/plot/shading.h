/* Colours for the values of a quantity: along a bar, or one for each class in the key. */
#pragma once

#include "plot/palette.h"
#include "plot/quantity.h"

typedef struct {
    quantity quantity;
    phrase label;
    span range;
    bool classed, logarithmic, diverging;
    bool on_paper;    /* as lines or dots, which white would hide */
    uint64_t classes; /* a bit for each that is there */
    span values, positive;
} shading;

shading shading_begin(const quantity *q);
void shading_add(shading *s, double x);

/* Once all values have been added. */
void shading_settle(shading *s, const canvas *c);

ink shading_ink(const shading *s, double x);

/* The right edge of a panel that leaves room for the bar or the key. */
double shading_edge(const shading *s);

/* For a panel that has no bar or key of its own. */
void shading_say_colours(canvas *c, const shading *s);

/* The first goes before the panel's layers, and the second after them. */
void shading_prepare(canvas *c, const shading *s);
void shading_explain(canvas *c, const shading *s);
