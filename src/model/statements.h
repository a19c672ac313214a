/* The syntax of equations: from text to statements over unresolved names. */
#pragma once

#include "expr/condition.h"
#include "model/outline.h"

typedef struct {
    expression left, right;
    int place;
    symbol defined; /* the derivative, as it stands on the left */
} statement;

/* when CONDITION: stop, or when CONDITION: TARGET = VALUE, ... */
typedef struct {
    condition when;
    int place;
    int count; /* of resets: none for a stop */
    struct {
        expression target, value;
        int place;
    } resets[MAX_DIM];
} event_statement;

typedef struct {
    statement statements[MAX_DIM];
    int statement_count;
    event_statement events[MAX_EVENTS];
    int event_count;
} syntax;

/* `out` is all zeros. */
bool statements_read(names *n, const outline *from, syntax *out);
