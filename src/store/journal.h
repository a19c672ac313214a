/* Gets the entries of a partial file onto the disk, in an order that survives a crash: a point's
 * status changes from pending only after its data have been flushed. A thread of its own does the
 * flushing, so that the workers need not wait for the disk. */
#pragma once

#include "solve/sink.h"
#include "store/partial.h"

typedef struct journal journal;

/* NULL on failure. The file must outlive it. */
journal *journal_open(const partial_file *file, failure *why);

sink *journal_sink(journal *j);

/* Brings everything onto the disk, and ends the thread. The sink then takes no more deliveries. */
bool journal_settle(journal *j, failure *why);

/* Once it has settled: the processor time of its thread, shared out over the cores. */
double journal_seconds(const journal *j);

/* Whether it has been given any point or checkpoint. */
bool journal_has_work(journal *j);

/* Settles what it can. Takes NULL too. */
void journal_close(journal *j);
