/* A whole run: from settings to its results. */
#pragma once

#include "store/store.h"
#include "study/ranks.h"

typedef struct {
    char *path; /* of the result file, if there is one */
    arrays *results;
    double points;         /* 0 if an earlier run had finished */
    double steps;          /* of all points, reruns with finer steps included */
    double kernel_seconds; /* during which a kernel was at work */
    double saving_seconds; /* that saving has taken from the work, as it went */
    double file_seconds;   /* before and after the work, to lay the file out and to finish it */
    double seconds;        /* in all */
} run_record;

/* It replaces what the record holds, and leaves it empty on failure. `others` may be NULL. */
bool run_sweep(const settings *s, store_opener *open_store, const struct ranks *others,
               const listener *to, run_record *record, failure *why);

void run_record_free(run_record *record);
