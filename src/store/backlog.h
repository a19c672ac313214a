/* Finished points that wait in memory, to be written many at a time. */
#ifndef DUFFING_STORE_BACKLOG_H
#define DUFFING_STORE_BACKLOG_H

#include "store/partial.h"

/* Set the first two fields, and zero the rest. */
typedef struct {
    const partial_file *file;
    dataset_id first; /* it keeps the solved datasets from this one on */
    size_t count, room;
    size_t end; /* no index reaches this */
    size_t *indices;
    size_t *order; /* the place in the columns of each index */
    char *column[SOLVED_DATASETS];
} backlog;

/* Each gives 0 or an errno. */
int backlog_add(backlog *b, const size_t *indices, size_t count, const results *from);

/* Writes the data, flushes the file, and only then writes the statuses. No other thread may write
 * to the datasets that the backlog keeps. */
int backlog_write(backlog *b);

size_t backlog_bytes(const backlog *b);

void backlog_free(backlog *b);

#endif
