/* Runs the C compiler, any number of times side by side. */
#pragma once

#include <sys/types.h>

#include "base/failure.h"

/* The compiler gets `flags` as words, then -o and the output, and then `paths`, which end with
 * NULL. What it says goes to a file beside the output. */
typedef struct {
    const char *compiler, *flags, *output;
    const char *paths[4];
    char *log;
    pid_t shell;
} compiler_run;

/* Each run that has started must be waited for. */
bool compiler_start(compiler_run *r, failure *why);
bool compiler_wait(compiler_run *r, failure *why);
