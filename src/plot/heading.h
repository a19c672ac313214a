/* The lines above a figure: what it shows, of which equation, and where in the sweep. */
#pragma once

#include "plot/canvas.h"
#include "plot/subject.h"

/* "chaotic, lambda1 = 0.110 +- 0.030" */
phrase heading_finding(const finding *f);

void heading_draw(canvas *c, const subject *s, const char *title);
