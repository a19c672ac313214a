/* The one parser of expressions: those in equations, and values such as 8/3, 2*pi or exp(1). */
#pragma once

#include "base/failure.h"
#include "expr/graph.h"

enum { MAX_BRACKET_DEPTH = 64, MAX_NAME = 20 };

/* A name with its primes, as in x'. */
typedef struct {
    char name[MAX_NAME + 1];
    int primes;
    int place; /* in bytes */
} symbol;

typedef struct parser parser;

/* Set the first five fields, and zero the rest. */
struct parser {
    const char *text, *at;
    failure *why;
    graph *graph;
    bool (*take_name)(parser *p, const symbol *s,
                      expression *result); /* all but pi and functions */
    int depth, powers;                     /* brackets and exponents that are open */
};

bool parse_expression(parser *p, expression *result);

/* These pass over spaces. A line break ends a statement, except within brackets. */
char parse_peek(parser *p);
bool parse_accept(parser *p, const char *token);

static inline bool ends_statement(char c) {
    return c == '\0' || c == ';' || c == '\n';
}

/* Refuses what stands where an operator or the end was due. */
bool parse_refuse_leftover(parser *p);

/* Refuses with the cause, and below it the line with a caret under `place`. */
PRINTF_LIKE(4)
bool parse_refuse(const char *text, int place, failure *why, const char *format, ...);

/* An expression without names, in any letter case. It needs no graph, and so has no limit on its
 * length. The result is always finite. */
bool parse_value(const char *text, double *result, failure *why);
