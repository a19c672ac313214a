/* Gets the entries of a partial file onto the disk, in an order that survives a crash: a point's
 * status changes from pending only after its data have been flushed. A thread of its own does the
 * flushing, so that the workers never wait for the disk. */
#ifndef DUFFING_STORE_JOURNAL_H
#define DUFFING_STORE_JOURNAL_H

#include <sys/types.h>

#include "sweep/depot.h"

typedef struct journal journal;

typedef struct {
    const plan *plan;
    const char *name;        /* for messages */
    const char *checkpoints; /* the file for them, which is made on first use */
    uint64_t stamp;          /* of the settings; that file begins with it */
    int file;
    off_t offsets[POINT_DATASETS];
    bool resumed;
} journal_setup;

/* NULL on failure. Whatever the setup points to must outlive it. */
journal *journal_open(const journal_setup *setup, failure *why);

depot *journal_depot(journal *j);

/* Brings everything onto the disk, and ends the thread. Entries other than statuses can still be
 * put and got. */
bool journal_settle(journal *j, failure *why);

/* Whether any point or checkpoint has been put. */
bool journal_has_work(journal *j);

/* Settles what it can. Takes NULL too. */
void journal_close(journal *j);

#endif
