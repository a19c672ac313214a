/* The syntax of equations: from text to statements over unresolved names. */
#pragma once

#include "expr/condition.h"
#include "kernels/job.h"

enum { MAX_EQUATION_BYTES = 8000, MAX_SYMBOLS = 128 };

typedef struct {
    expression left, right;
    int place;
    int defined;       /* the symbol with the most primes on the left */
    int defined_place; /* where it stands there */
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

/* OP_SYMBOL leaves count the symbols, each of which has the place of its first use. */
typedef struct {
    parser parser;
    statement *left_of; /* while its left side is read */
    symbol symbols[MAX_SYMBOLS];
    int symbol_count;
    statement statements[MAX_DIM];
    int statement_count;
    event_statement events[MAX_EVENTS];
    int event_count;
} syntax;

bool parse_equations(const char *text, graph *g, syntax *out, failure *why);
