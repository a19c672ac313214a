/* Writes a result file as FILE.partial, which takes the place of FILE only once it is complete. */
#ifndef DUFFING_STORE_WRITER_H
#define DUFFING_STORE_WRITER_H

#include "analysis/census.h"
#include "store/depot.h"
#include "store/partial.h"

typedef struct writer writer;

/* Claims the name and the disk space, or gives NULL. Under --resume it takes up a partial file with
 * the same settings. The plan must outlive the writer. */
writer *writer_open(const char *path, const plan *p, failure *why);

/* Whether another run has claimed the name. */
bool writer_is_busy(const char *path);

/* Under --resume: whether the result is there already, under its own name or as the partial file.
 * It then needs no writer_start. */
bool writer_is_complete(const writer *w);

/* Why writer_start will discard what an earlier run has left, or NULL if it will not. */
const char *writer_would_discard(const writer *w);

/* Lays the file out, unless it is resumed. NULL on failure. */
depot *writer_start(writer *w, seating seats, failure *why);

const partial_file *writer_partial(const writer *w);

/* Once all points are delivered: brings them into the file. `seconds` is what the writing in
 * the background has taken from each core. */
bool writer_settle(writer *w, double *seconds, failure *why);

bool writer_commit(writer *w, const char *backend, const census *found, failure *why);

/* Returns whether it has left a partial file to resume, which it does if that holds any work or if
 * `keep` asks for it. Takes NULL too. */
bool writer_close(writer *w, bool keep);

#endif
