/* Saves the search for attractors as it goes, in the state file. */
#ifndef DUFFING_STORE_CENSUS_LOG_H
#define DUFFING_STORE_CENSUS_LOG_H

#include "analysis/census.h"
#include "store/partial.h"

/* With only the file set, it starts afresh. */
typedef struct {
    const partial_file *file;
    size_t slices;   /* in it so far */
    uint64_t labels; /* the caller's checksum of their labels, which lie in the file itself */
    off_t end;
} census_log;

/* Adds to an empty census all that an earlier run has saved whole. */
bool census_log_recall(census_log *log, census *found, failure *why);

/* Saves the slices that the census has gained, together with `labels` as it now stands. */
bool census_log_append(census_log *log, const census *found, failure *why);

#endif
