/* Saves the search for attractors as it goes, in the state file. */
#pragma once

#include "analysis/attractor_list.h"
#include "store/partial.h"

/* With only the file set, it starts afresh. Without one it saves nothing. */
typedef struct {
    const partial_file *file;
    size_t slices;   /* in it so far */
    uint64_t labels; /* the caller's checksum of their labels, which lie in the file itself */
    off_t end;
} attractor_log;

/* Adds to an empty list all that an earlier run has saved whole. */
bool attractor_log_recall(attractor_log *log, attractor_list *found, failure *why);

/* Saves the slices that the list has gained, together with `labels` as it now stands. */
bool attractor_log_append(attractor_log *log, const attractor_list *found, failure *why);
