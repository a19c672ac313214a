/* The benchmark's tables as pictures. */
#ifndef DUFFING_BENCH_FIGURES_H
#define DUFFING_BENCH_FIGURES_H

#include "base/listener.h"
#include "bench/sheet.h"

/* Into FOLDER/bench-*.png and the like, or for FORMAT_TERM into `text`. */
bool bench_plot(const sheet *s, const char *folder, int format, FILE *text, const listener *to,
                failure *why);

#endif
