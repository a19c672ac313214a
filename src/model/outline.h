/* The first look at a model's text: its repetitions are unrolled, its definitions noted, and each
 * equation is given the derivative that it defines. */
#pragma once

#include "model/names.h"

/* One equation or event, still to be read. */
typedef struct {
    const char *at;
    scope locals;
    bool is_event;
    symbol defined; /* by an equation, as it stands on the left */
} entry;

typedef struct {
    entry at[MAX_DIM + MAX_EVENTS];
    int count, equation_count;
} outline;

bool outline_make(names *n, outline *out);

/* Puts the parser there. */
void outline_enter(names *n, const entry *e);
