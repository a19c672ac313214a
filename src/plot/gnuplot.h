/* One gnuplot process. Its script, data and picture are nameless files in memory, so it never sees
 * a path of the user's, and nothing is left behind however it ends. */
#ifndef DUFFING_PLOT_GNUPLOT_H
#define DUFFING_PLOT_GNUPLOT_H

#include <stdio.h>
#include <sys/types.h>

#include "base/failure.h"

/* What the script calls the data. */
#define GNUPLOT_DATA "/dev/fd/3"

/* In the order of the process's descriptors. */
enum { STREAM_SCRIPT, STREAM_PICTURE, STREAM_ERRORS, STREAM_DATA, STREAM_COUNT };

typedef struct {
    FILE *streams[STREAM_COUNT];
    pid_t process; /* 0 unless it is running */
} gnuplot;

bool gnuplot_is_installed(void);

/* The caller closes it, whatever the outcome. */
bool gnuplot_open(gnuplot *g, failure *why);
void gnuplot_close(gnuplot *g);

/* Returns at once. */
bool gnuplot_start(gnuplot *g, failure *why);

/* Waits for the picture, which is whole if it has `ending` among its last bytes. */
bool gnuplot_finish(gnuplot *g, const char *ending, failure *why);

bool gnuplot_copy_picture(gnuplot *g, FILE *out);

/* Replaces the file in one step. */
bool gnuplot_save_picture(gnuplot *g, const char *path, failure *why);

#endif
