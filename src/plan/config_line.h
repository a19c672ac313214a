/* The syntax of one line of a config. */
#pragma once

#include "model/system.h"

/* Both are trimmed and free of quotes and comments. */
typedef struct {
    char *key; /* NULL for an empty line, a comment or a section header */
    char *text;
    bool dashed; /* the key is written as a flag */
} config_line;

/* Cuts the line up in place. The names of `system`, which may be NULL, win over newer options. */
bool config_line_split(char *line, const ode_system *system, config_line *out, failure *why);
