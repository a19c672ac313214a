/* One gnuplot process. Its script, data and picture are nameless files in memory, so it never sees
 * a path of the user's, and nothing is left behind however it ends. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "base/listener.h"
#include "plot/canvas.h"

/* In the order of the process's descriptors. */
enum { STREAM_SCRIPT, STREAM_PICTURE, STREAM_ERRORS, STREAM_DATA, STREAM_CELLS, STREAM_COUNT };

typedef struct {
    FILE *streams[STREAM_COUNT];
    pid_t process;      /* 0 unless it is running */
    long opening_bytes; /* of the script, which name the data */
    canvas canvas;
} gnuplot;

/* Fails with a line on how to install it. */
bool gnuplot_find(failure *why);

/* The caller closes it, whatever the outcome. It borrows both; the wishes may be NULL. */
bool gnuplot_open(gnuplot *g, const medium *m, wishes *w, failure *why);
void gnuplot_close(gnuplot *g);

/* Ends the canvas, and returns at once. */
bool gnuplot_start(gnuplot *g, failure *why);

/* Waits for the picture. Text goes to standard output, and any other replaces `path` at once. */
bool gnuplot_finish(gnuplot *g, const char *name, const char *path, const listener *to,
                    failure *why);

/* Replaces `path` at once by the opening, and what the stream has after its first bytes. */
bool gnuplot_save(const char *opening, FILE *stream, long skipped, const char *path, failure *why);
