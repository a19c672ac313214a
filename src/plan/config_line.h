/* The syntax of one line of a config. */
#pragma once

#include "base/failure.h"

/* Both are trimmed and free of quotes and comments. */
typedef struct {
    char *key; /* NULL for an empty line, a comment or a section header */
    char *text;
} config_line;

/* Cuts the line up in place. */
bool config_line_split(char *line, config_line *out, failure *why);
