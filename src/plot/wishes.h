/* What the options ask of the figures. */
#pragma once

#include "plan/settings.h"
#include "plot/span.h"

typedef enum { SIDE_X, SIDE_Y, SIDE_COLOUR, SIDES } side_id;

/* The range and the label belong to a quantity: the first that any figure puts on this side. */
typedef struct {
    span range; /* NaN at an end that is left to the figure */
    enum { AS_USUAL, AS_LINEAR, AS_LOGARITHMIC } spacing;
    bool ranged;
    bool labelled;
    phrase label;
    phrase quantity;  /* by its own label; empty until there is one */
    bool met, missed; /* the range has held a part of a swept axis, or none of one */
} side_wish;

typedef struct {
    side_wish sides[SIDES];
    bool alike; /* there is one figure, whose panels all show the same */
    bool titled;
    phrase title;
    double width, height; /* in pixels, 200 of which make an inch */
    const char *figure;   /* or NULL */
    bool script;
} wishes;

/* "x", "y" and "color"; and "xrange" and so on. */
extern const char *const side_options[SIDES], *const side_range_options[SIDES];

/* They borrow from the settings. */
bool wishes_read(wishes *w, const settings *s, failure *why);

/* The wish for that side if it belongs to the quantity, and else NULL. `w` may be NULL too. */
side_wish *wishes_claim(wishes *w, side_id side, const char *quantity);

/* The wish's ends, where it has them. */
span wish_range(const side_wish *w, span usual);
