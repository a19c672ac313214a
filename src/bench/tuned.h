/* The sweep as a real run does it, with the plan and the solver: the counterpart of textbook.h. */
#pragma once

#include "backend/backend.h"
#include "bench/sweep.h"

/* A tile at a time, on one stream, and with no result file. `answers` may be NULL. */
bool tuned_run(backend *on, const sweep *s, answer *answers, timing *out, failure *why);

/* What --backend auto does with the sweep. */
bool tuned_takes_gpu(const sweep *s, int threads, bool *taken, failure *why);
