/* Curves and dots of any quantities, gathered from one result or more, and drawn in one panel. */
#pragma once

#include "plot/ruler.h"
#include "plot/subject.h"

/* A y of NaN breaks a curve. The band is empty where there is none. */
typedef struct {
    double x, y, shade;
    span band;
} sample;

typedef struct {
    phrase title; /* empty for none */
    pen with;
    ink colour;
    bool marked; /* each sample has a mark as well */
    int arrows;  /* 1 to the right, -1 to the left, or 0 */
    size_t first, count;
} series;

typedef struct {
    quantity quantities[SIDES];
    phrase labels[SIDES];
    ruler ruler;             /* of the swept axis across, unless its axis is NULL */
    span spans[SIDE_COLOUR]; /* to be shown, besides the samples */
    const char *band_title;
    phrase caption;
    unsigned gaps; /* the mask of the flags that have left some */
    size_t colours_used;
    bool lacks_memory;
    series *series;
    sample *samples;
    size_t series_count, series_room, sample_count, sample_room;
} overlay;

/* NULL on failure. */
overlay *overlay_create(failure *why);
void overlay_free(overlay *g);

/* The samples that are added belong to the series that was begun last. */
void overlay_begin(overlay *g, series s);
void overlay_add(overlay *g, sample s);

static inline void overlay_add_point(overlay *g, double x, double y) {
    overlay_add(g, (sample){x, y, NAN, EMPTY_SPAN});
}

ink overlay_next_colour(overlay *g);

/* Makes room for a swept axis across. */
void overlay_span_ruler(overlay *g, const ruler *r);

bool overlay_draw(canvas *c, const overlay *g, failure *why);

/* Each adds one quantity of one result. The title is typeset already, and may be empty. */
typedef bool overlay_gatherer(overlay *g, const canvas *c, const subject *s, const quantity *y,
                              const char *title, failure *why);

overlay_gatherer gather_curves, gather_envelope, gather_sections, gather_dots; /* of a sweep */
overlay_gatherer gather_orbit, gather_spectrum;                                /* of one point */
overlay_gatherer gather_branches;                                              /* of a table */

/* A curve for one direction. The other's must follow at once: under a title they share a colour. */
series overlay_directed(overlay *g, const char *title, size_t direction);

/* Adds words to a title, after a comma. */
phrase overlay_title(const char *title, const char *plain);
