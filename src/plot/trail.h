/* Joins stretches into lines, and leaves out dashed ones that lie on an earlier line. Mirror images
 * often do, and would fill each other's gaps. */
#pragma once

#include "plot/canvas.h"
#include "plot/ruler.h"

typedef struct trail trail;

/* Over the ranges of two rulers. NULL if there is no memory; the caller frees it. */
trail *trail_create(canvas *c, const ruler *across, const ruler *up);

void trail_begin(trail *t, bool solid);

/* `joined` if it goes on from the stretch before. The points are pairs of x and y. */
void trail_add(trail *t, const double *from, const double *to, bool joined);

/* Makes the stretches since trail_begin a layer. Returns whether there are any. */
bool trail_draw(trail *t, ink colour);
