/* Draws, through gnuplot, the figures that suit a result file, or those that the options ask for.
 */
#pragma once

#include "plan/selection.h"
#include "store/reader.h"

enum { MOST_PLOTTED_FILES = 9 };

typedef struct {
    const reader *file;
    selection at;
} plot_source;

const char *plot_folder(const settings *s);

/* What can be told of the options before there is a result. */
bool plot_check(const settings *s, const plan *p, failure *why);

/* Several results share one figure. With FORMAT_TERM the figures go to standard output; else the
 * listener hears the path of each at the level DUFFING_PLAN. */
bool plot_files(const plot_source *sources, size_t count, const settings *s, const listener *to,
                failure *why);
