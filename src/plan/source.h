/* Equations that come from a file, and the places of their mistakes there. */
#pragma once

#include "plan/settings.h"

/* Sets the equation from a model's file. */
bool source_read(settings *s, const char *path, failure *why);

typedef struct {
    const char *text;
    int number; /* in the file, from 1 */
} source_line;

/* Sets the equation from lines of that file. Blank ones are left out. */
bool source_set(settings *s, const source_line *lines, size_t count, const char *path,
                failure *why);

/* Also the dialect and the times that came with a .ode file. */
void source_forget(settings *s);

/* Puts the place of a mistake in the equation before its cause, and returns false. */
bool source_locate(const settings *s, failure *why);
