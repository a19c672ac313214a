/* A whole run: from settings to a finished result file. */
#ifndef DUFFING_RUN_RUN_H
#define DUFFING_RUN_RUN_H

#include "base/listener.h"
#include "base/text.h"
#include "options/settings.h"

typedef struct {
    char *path; /* of the result file; the caller frees it */
    phrase backend;
    double steps;          /* of all points, reruns on finer rungs included */
    double kernel_seconds; /* during which a kernel was at work */
    double saving_seconds; /* that saving has taken from the work, as it went */
    double file_seconds;   /* before and after the work, to lay the file out and to finish it */
    double seconds;        /* in all */
} run_record;

bool run_sweep(const settings *s, const listener *to, run_record *record, failure *why);

#endif
