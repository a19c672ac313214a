/* Writes a result file as FILE.partial, which takes the place of FILE only once it is complete. */
#ifndef DUFFING_STORE_WRITER_H
#define DUFFING_STORE_WRITER_H

#include "analysis/census.h"
#include "sweep/plan.h"

typedef struct writer writer;

/* Claims the name and the disk space, or gives NULL. The plan must outlive the writer. */
writer *writer_open(const char *path, const plan *p, failure *why);

/* Whether another run has claimed the name. */
bool writer_is_busy(const char *path);

/* Store and fetch the entries of some points, in the dataset's own type. Threads may do so side by
 * side. Runs of consecutive indices go fastest. */
bool writer_put(writer *w, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why);
bool writer_get(writer *w, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why);

bool writer_commit(writer *w, const char *backend, const census *found, failure *why);

/* Removes the partial file, unless it was committed. Takes NULL too. */
void writer_close(writer *w);

#endif
