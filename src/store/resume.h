/* What an earlier run has left in a partial file. */
#pragma once

#include "base/text.h"
#include "plan/plan.h"

typedef enum {
    LEFT_NOTHING, /* no file, or an empty one */
    LEFT_DAMAGED,
    LEFT_UNKNOWN, /* the machine has failed to read it */
    LEFT_OTHER,   /* a run with other settings, or of another version */
    LEFT_UNFINISHED,
    LEFT_FINISHED
} leftover;

/* Works on finished files too. For LEFT_UNKNOWN and LEFT_OTHER, `detail` gets the cause or the
 * difference. */
leftover resume_inspect(const char *path, const plan *p, phrase *detail);

/* A hash of the version and the settings. False if there is no memory. */
bool resume_stamp(const plan *p, uint64_t *stamp);
