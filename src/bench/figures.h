/* The benchmark's tables as pictures. */
#pragma once

#include "base/listener.h"
#include "bench/sheet.h"

/* Into FOLDER/bench-*.png and the like, or for FORMAT_TERM to standard output. */
bool bench_plot(const sheet *s, const char *folder, int format, const listener *to, failure *why);
