/* The colours of all figures, chosen to stay apart for colour-blind readers. */
#pragma once

#include "plot/canvas.h"
#include "report/walk.h"

#define INK_PAPER INK(' ', 0xffffff)
#define INK_BLACK INK('#', 0x000000)
#define INK_GREY INK('?', 0xd0d0d0)
#define INK_MAIN INK('*', 0x0b5394)
#define INK_PALE INK('.', 0xa9cbe8)
#define INK_ACCENT INK('+', 0xd55e00)

ink palette_kind(kind k);

/* For things that are counted from 0, such as attractors. */
ink palette_numbered(size_t number, char glyph);

/* The same for lines. */
ink palette_strong(size_t number);

enum { LAST_INKED_PERIOD = 9 }; /* stands for all longer ones too */

ink palette_period(unsigned period);

/* From the paper at 0 to the colour at 1. */
ink palette_tint(ink colour, double strength);

/* Blue at -1, nearly white at 0 and red at 1. */
ink palette_diverging(double x);

/* From dark blue at 0 to pale green at 1, ever lighter, and clear of the flags' colours. */
ink palette_rising(double share);

/* Make them gnuplot's palette. `zero` is the share of the bar that lies below it. */
void palette_say_diverging(canvas *c, double zero);
void palette_say_rising(canvas *c);

/* Makes the rows a layer of crosses, with their entry in the key. */
void palette_draw_unresolved(canvas *c);

/* Put the kinds or the periods in the mask into the key. */
void palette_explain(canvas *c, unsigned kinds);
void palette_explain_periods(canvas *c, unsigned periods);
