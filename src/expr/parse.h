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
    int stem,
        index; /* x[3] is called x3: the letters before its index, or else 0; and that index */
} symbol;

typedef struct parser parser;

/* What a model's text has beyond a plain expression. The other takers start after the opening
 * bracket, and stop before the closing one. */
typedef struct {
    bool (*take_iteration)(parser *p, symbol *s); /* this one after a name, with the brackets */
    bool (*take_index)(parser *p, symbol *s);
    bool (*knows_call)(parser *p, const symbol *s);
    bool (*take_call)(parser *p, const symbol *s, expression *result);
} parser_extension;

/* Set the first six fields, and zero the rest. */
struct parser {
    const char *text, *at;
    failure *why;
    graph *graph;
    bool (*take_name)(parser *p, const symbol *s,
                      expression *result); /* all but pi and functions */
    const parser_extension *extension;
    int enclosing;     /* the nesting of the texts that this one is written out in */
    bool unreached;    /* this is a branch that its condition never takes */
    int depth, powers; /* brackets and exponents that are open */
};

/* The first stops at a comparison, and the second takes those too, with `and` and `or`. */
bool parse_expression(parser *p, expression *result);
bool parse_logic(parser *p, expression *result);

bool parse_name(parser *p, symbol *s);

/* Whether a definition, or a function, cannot be called so. */
bool parse_is_reserved(const char *name, bool is_function);

/* These pass over spaces. A line break ends a statement, except within brackets. */
char parse_peek(parser *p);
bool parse_accept(parser *p, const char *token);

/* Takes the word, unless it is only the start of a longer name. */
bool parse_keyword(parser *p, const char *word);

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
