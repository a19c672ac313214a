/* Hands figures to gnuplot, which draws them side by side, and saves them under their names. */
#pragma once

#include "plot/figure.h"
#include "plot/gnuplot.h"

enum { MOST_JOBS = 2 * MAX_COLUMNS };

typedef struct {
    const char *folder;
    const listener *listener;
    wishes wishes;
    medium medium;
    size_t count;
    struct press_job {
        gnuplot gnuplot;
        short_text name;
        char *path;
    } jobs[MOST_JOBS];
} press;

/* `at` is the user's own selection, from which the subject was chosen. */
bool press_start(press *p, const char *name, const char *title, figure_function *draw,
                 const subject *s, const selection *at, failure *why);

/* Saves the figures if all has gone well so far, and ends every process either way. */
bool press_finish(press *p, bool ok, failure *why);
