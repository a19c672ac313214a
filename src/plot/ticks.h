/* Chooses evenly spaced ticks for an axis, and numbers for them that are short enough to fit. */
#pragma once

#include "base/text.h"
#include "plot/span.h"

/* The most characters in a number that is written out, and in one that needs a unit. */
enum { TICK_PLAIN_DIGITS = 8, TICK_SCALED_DIGITS = 6 };

/* The room for a number past the end of an axis. */
enum { TICK_OVERHANG_DIGITS = 3 };

enum { MOST_TICKS = 16 };

/* A tick stands at its number times 10^power, plus the offset. */
typedef struct {
    double place[MOST_TICKS];
    short_text number[MOST_TICKS];
    int count, longest; /* the characters in the longest number */
    int power;
    double offset;
} ticks;

/* At least two, and at most roughly `wish`. `length` is that of the axis in digits if the numbers
 * stand side by side, and INFINITY if they are stacked. */
ticks ticks_choose(span range, int wish, double length);
