/* What an earlier run has left in a partial file. */
#ifndef DUFFING_STORE_RESUME_H
#define DUFFING_STORE_RESUME_H

#include "base/text.h"
#include "sweep/plan.h"

typedef enum {
    LEFT_NOTHING, /* no file, or none that can be read */
    LEFT_OTHER,   /* a run with other settings, or of another version */
    LEFT_UNFINISHED,
    LEFT_FINISHED
} leftover;

/* Works on finished files too. For LEFT_OTHER, `difference` names the settings; it may be NULL. */
leftover resume_inspect(const char *path, const plan *p, phrase *difference);

/* A hash of the version and the settings. False if there is no memory. */
bool resume_stamp(const plan *p, uint64_t *stamp);

#endif
