/* The two coordinates in which states are drawn. */
#pragma once

#include "plot/notation.h"
#include "plot/scale.h"
#include "plot/track.h"

typedef struct {
    int across, up; /* variables */
    size_t lag;     /* `across` is taken so many states earlier */
    phrase across_label, up_label;
} plane;

plane plane_of(const model *m, int across, int up);

/* The variable to draw against `across`: its velocity, or else the first that varies along the
 * track without following it closely. Never `barred`; `across` only if there is no other. */
int plane_partner(track t, int across, int barred);

/* For a framed range of the variable. */
scale plane_scale(const model *m, int variable, span range, const char *label, int ticks);

/* Begins a panel that holds both tracks. */
void plane_panel(canvas *c, const plane *p, box place, track a, track b);

void plane_draw(canvas *c, const plane *p, track t, pen with, ink colour, const char *title);

/* Whether the variable is an angle that leaves by one end of its range just before state i. */
bool plane_wraps(track t, size_t i, int variable);
