/* Runs points of a result file again, on the CPU, to get detail that the file does not keep. */
#pragma once

#include "solve/results.h"
#include "store/reader.h"

/* The spec of a point's whole run: the file's, but no longer than a target has made it. One that
 * has settled is as well run in full. */
run_spec replay_spec(const reader *file, size_t index, double time_run);

/* The point as it ran: with its real start, drawn or chained, and the steps that it took. Under the
 * file's spec it gives the file's bits, however much history and detail the spec is to keep. */
bool replay_point(const reader *file, size_t index, point *out, failure *why);

/* The same point, started where its run ended: for spec_onward. That is NaN if it overflowed. */
bool replay_point_onward(const reader *file, size_t index, point *out, failure *why);

/* The caller frees the results, whatever the outcome. */
bool replay_run(const run_spec *r, const point *points, size_t count, results *out, failure *why);
