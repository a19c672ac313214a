#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_set(failure *why, duffing_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    why->code = code, why->line = 0;
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
}

void failure_prefix(failure *why, const char *format, ...) {
    const failure cause = *why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message / 2, format, arguments);
    va_end(arguments);
    const size_t used = strlen(why->message), room = sizeof why->message - used;
    snprintf(why->message + used, room, "%.*s", (int)room - 1, cause.message);
}

void failure_gather(bool *ok, failure *why, const failure *part) {
    if (*ok || why->code == DUFFING_INTERRUPTED)
        *why = *part;
    *ok = false;
}

void *allocated(void *memory, failure *why) {
    return memory || NO_MEMORY(why) ? memory : NULL;
}
