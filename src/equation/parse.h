/* The syntax of equations: from text to statements over unresolved names. */
#ifndef DUFFING_EQUATION_PARSE_H
#define DUFFING_EQUATION_PARSE_H

#include "base/failure.h"
#include "equation/graph.h"
#include "kernels/job.h"

enum { MAX_EQUATION_BYTES = 8000, MAX_BRACKET_DEPTH = 64, MAX_NAME = 20, MAX_SYMBOLS = 128 };

/* A name with its primes, as in x'. OP_SYMBOL leaves count these. */
typedef struct {
    char name[MAX_NAME + 1];
    int primes;
    int place; /* of its first use, in bytes */
} symbol;

typedef struct {
    expression left, right;
    int place;
    int defined;       /* the symbol with the most primes on the left */
    int defined_place; /* where it stands there */
} statement;

typedef struct {
    const char *text; /* borrowed */
    symbol symbols[MAX_SYMBOLS];
    int symbol_count;
    statement statements[MAX_DIM];
    int statement_count;
} syntax;

bool parse_equations(const char *text, graph *g, syntax *out, failure *why);

/* Refuses with the cause, and below it the line with a caret under `place`. */
PRINTF_LIKE(4)
bool parse_refuse(const char *text, int place, failure *why, const char *format, ...);

#endif
