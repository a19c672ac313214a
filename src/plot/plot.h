/* Draws, through gnuplot, the figures that suit a result file. */
#ifndef DUFFING_PLOT_PLOT_H
#define DUFFING_PLOT_PLOT_H

#include "store/reader.h"
#include "sweep/selection.h"

typedef struct {
    const char *folder;
    int format; /* FORMAT_PNG, ... With FORMAT_TERM the figures go to standard output. */
    selection at;
    const listener *listener; /* hears the path of each finished figure at the level DUFFING_PLAN */
} plot_request;

/* Fails with a line on how to install it. */
bool plot_find_gnuplot(failure *why);

bool plot_file(const reader *file, const plot_request *request, failure *why);

#endif
