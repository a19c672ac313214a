/* Draws, through gnuplot, the figures that suit a result file. */
#pragma once

#include "plan/selection.h"
#include "store/reader.h"

typedef struct {
    const char *folder;
    int format; /* FORMAT_PNG, ... With FORMAT_TERM the figures go to standard output. */
    selection at;
    const listener *listener; /* hears the path of each finished figure at the level DUFFING_PLAN */
} plot_request;

bool plot_file(const reader *file, const plot_request *request, failure *why);
