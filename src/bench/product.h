/* The benchmark's one way into the product's sweep. */
#ifndef DUFFING_BENCH_PRODUCT_H
#define DUFFING_BENCH_PRODUCT_H

#include "backend/backend.h"
#include "bench/sweep.h"

/* A tile at a time, on one stream, and with no result file. `answers` may be NULL. */
bool product_run(backend *on, const sweep *s, answer *answers, timing *out, failure *why);

/* What --backend auto does with the sweep. */
bool product_takes_gpu(const sweep *s, int threads, bool *taken, failure *why);

#endif
