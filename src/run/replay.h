/* Runs points of a result file again, on the CPU, to get detail that the file does not keep. */
#ifndef DUFFING_RUN_REPLAY_H
#define DUFFING_RUN_REPLAY_H

#include "store/reader.h"

/* The point as it ran: with its real start, drawn or chained, and the steps that it took. Under the
 * file's recipe it gives the file's bits, however much history and detail the recipe is to keep. */
bool replay_point(const reader *file, size_t index, point *out, failure *why);

/* The same point, started where its run ended: for recipe_onward. That is NaN if it overflowed. */
bool replay_point_onward(const reader *file, size_t index, point *out, failure *why);

/* The caller frees the results, whatever the outcome. */
bool replay_run(const recipe *r, const point *points, size_t count, results *out, failure *why);

#endif
