/* How errors travel: a function returns false and leaves the cause in a `failure`. */
#pragma once

#include <stdbool.h>

#include "duffing.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

typedef struct {
    duffing_code code;
    int line; /* of a text of several lines, from 0, where a parser has found the cause */
    char message[2048];
} failure;

PRINTF_LIKE(3) void failure_set(failure *why, duffing_code code, const char *format, ...);

/* Puts the place of an error in front of its cause. */
PRINTF_LIKE(2) void failure_prefix(failure *why, const char *format, ...);

/* For parts that work side by side: one's failure interrupts the others, so the first that is no
 * interruption is the cause to report. `*ok` tells whether `why` is still empty, and is cleared. */
void failure_gather(bool *ok, failure *why, const failure *part);

/* Gives what has been allocated back, and fails if that is NULL. */
void *allocated(void *memory, failure *why);

#define FAIL(why, ...) (failure_set(why, DUFFING_FAILED, __VA_ARGS__), false)
#define REFUSE(why, ...) (failure_set(why, DUFFING_BAD_INPUT, __VA_ARGS__), false)
#define FAIL_AT(why, ...) (failure_prefix(why, __VA_ARGS__), false)
#define NO_MEMORY(why) FAIL(why, "out of memory")
#define INTERRUPTED(why) (failure_set(why, DUFFING_INTERRUPTED, "interrupted"), false)
