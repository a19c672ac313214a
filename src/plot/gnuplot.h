/* One gnuplot process. Its script, data and picture are nameless files in memory, so it never sees
 * a path of the user's, and nothing is left behind however it ends. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "base/listener.h"
#include "plot/canvas.h"

/* What the script calls the data. */
#define GNUPLOT_DATA "/dev/fd/3"

/* In the order of the process's descriptors. */
enum { STREAM_SCRIPT, STREAM_PICTURE, STREAM_ERRORS, STREAM_DATA, STREAM_COUNT };

typedef struct {
    FILE *streams[STREAM_COUNT];
    pid_t process; /* 0 unless it is running */
    canvas canvas;
} gnuplot;

/* Fails with a line on how to install it. */
bool gnuplot_find(failure *why);

/* The caller closes it, whatever the outcome. */
bool gnuplot_open(gnuplot *g, const medium *m, failure *why);
void gnuplot_close(gnuplot *g);

/* Ends the canvas, and returns at once. */
bool gnuplot_start(gnuplot *g, failure *why);

/* Waits for the picture. Text goes to standard output, and any other replaces `path` at once. */
bool gnuplot_finish(gnuplot *g, const char *name, const char *path, const listener *to,
                    failure *why);
