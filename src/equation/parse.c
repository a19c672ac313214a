#include "equation/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "base/text.h"
#include "equation/functions.h"

enum { SHOWN_BEFORE = 56, SHOWN = 76 }; /* bytes of a long line, around the caret */

typedef struct {
    syntax *out;
    graph *graph;
    const char *at;
    int depth, powers;  /* brackets and exponents that are open */
    statement *left_of; /* while its left side is read */
    failure *why;
} parser;

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

bool parse_refuse(const char *text, int place, failure *why, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *caret = text + place, *from = caret;
    while (from > text && from[-1] != '\n' &&
           (caret - from < SHOWN_BEFORE || continues_character(*from)))
        from--;
    phrase line = {0};
    int column = 0;
    for (const char *c = from; *c && *c != '\n' && (c - from < SHOWN || continues_character(*c));
         c++) {
        phrase_add(&line, "%c", iscntrl((unsigned char)*c) ? ' ' : *c);
        column += c < caret && !continues_character(*c);
    }
    (void)REFUSE(why, "%s\n    %s\n    %*s^", cause, line.text, column, "");
    for (const char *c = text; c < caret; c++)
        why->line += *c == '\n';
    return false;
}

#define MISTAKE(p, where, ...)                                                                     \
    (parse_refuse((p)->out->text, (int)((where) - (p)->out->text), (p)->why, __VA_ARGS__), false)

/* A line break ends a statement, except within brackets. */
static char peek(parser *p) {
    while (isspace((unsigned char)*p->at) && (*p->at != '\n' || p->depth > 0))
        p->at++;
    return *p->at;
}

static bool accept(parser *p, const char *token) {
    peek(p);
    if (strncmp(p->at, token, strlen(token)) != 0)
        return false;
    p->at += strlen(token);
    return true;
}

static bool starts_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool starts_number(char c) {
    return (c >= '0' && c <= '9') || c == '.';
}

static bool ends_statement(char c) {
    return c == '\0' || c == ';' || c == '\n';
}

/* Where an operator or the end was due. */
static bool refuse_leftover(parser *p) {
    const char c = peek(p);
    if (starts_name(c) || starts_number(c) || c == '(')
        return MISTAKE(p, p->at, "an operator is missing; a product needs a *, as in 2*x");
    if (c == ')')
        return MISTAKE(p, p->at, "unbalanced brackets: this one closes nothing");
    if (c == ',')
        return MISTAKE(p, p->at,
                       "a comma cannot stand here; write decimals with a point, and "
                       "part equations with ;");
    if (c == '=')
        return MISTAKE(p, p->at, "this = is one too many; part equations with ;");
    if (ends_statement(c))
        return MISTAKE(p, p->at, "an = is missing, as in x' = -x");
    if (c == '"')
        return MISTAKE(p, p->at, "this character cannot stand here; write x'' with two primes");
    if ((unsigned char)c > 127)
        return MISTAKE(p, p->at,
                       "this character cannot stand here; use plain ASCII, as in x' = -x");
    return MISTAKE(p, p->at, "this character cannot stand here");
}

static bool sum(parser *p, expression *result);
static bool signed_power(parser *p, expression *result);

static bool number(parser *p, expression *result) {
    const char *start = p->at;
    char *end = NULL;
    double x = strtod(start, &end);
    if (start[0] == '0' && tolower((unsigned char)start[1]) == 'x') /* strtod also takes hex */
        x = 0, p->at++;
    else
        p->at = end;
    if (p->at == start)
        return MISTAKE(p, start, "this point belongs to no number");
    *result = graph_number(p->graph, x);
    return isfinite(x) || MISTAKE(p, start, "this number is too large");
}

/* After the opening bracket: `count` arguments, and the closing one. */
static bool bracketed(parser *p, int count, expression *results) {
    const char *opening = p->at - 1;
    if (++p->depth > MAX_BRACKET_DEPTH)
        return MISTAKE(p, opening, "the nesting is over the limit of %d", MAX_BRACKET_DEPTH);
    for (int i = 0; i < count; i++)
        if ((i > 0 && !accept(p, ",") && !MISTAKE(p, p->at, "a second argument is missing")) ||
            !sum(p, &results[i]))
            return false;
    const bool closed = accept(p, ")");
    p->depth--;
    if (!closed && (ends_statement(*p->at) || *p->at == '='))
        return MISTAKE(p, opening, "unbalanced brackets: this one is never closed");
    return closed || refuse_leftover(p);
}

static const char *const functions_of_two[] = {"pow", "min", "max"};

/* x where `lead` is positive, 0 where it is negative, and x / 2 where it is 0. */
static expression gated(graph *g, expression lead, expression x) {
    const expression twice = graph_add(g, ONE, graph_call(g, FUNCTION_GATE, lead));
    return graph_multiply(g, graph_multiply(g, graph_number(g, 0.5), twice), x);
}

/* For min and max, (a + b +- |a - b|) / 2 would lose the digits of the smaller in size. */
static bool call_of_two(parser *p, const char *name, expression *result) {
    graph *g = p->graph;
    expression pair[2];
    if (!bracketed(p, 2, pair))
        return false;
    const expression gap = graph_subtract(g, pair[0], pair[1]);
    const expression lead = strcmp(name, "min") == 0 ? graph_negate(g, gap) : gap;
    *result = strcmp(name, "pow") == 0
                  ? graph_power(g, pair[0], pair[1])
                  : graph_add(g, gated(g, lead, pair[0]), gated(g, graph_negate(g, lead), pair[1]));
    return true;
}

/* Among those of one argument; -1 if there is none. */
static int find_function(const char *name) {
    for (int f = 0; f < TYPEABLE_FUNCTIONS; f++) {
        const char *other = functions[f].other_name;
        if (strcmp(name, functions[f].name) == 0 || (other && strcmp(name, other) == 0))
            return f;
    }
    return -1;
}

static bool refuse_function(parser *p, const char *name, const char *start) {
    const char *nearest = NULL;
    size_t least = 1 + strlen(name) / 2;
    for (size_t f = 0; f < TYPEABLE_FUNCTIONS + COUNT_OF(functions_of_two); f++) {
        const char *known =
            f < TYPEABLE_FUNCTIONS ? functions[f].name : functions_of_two[f - TYPEABLE_FUNCTIONS];
        const size_t distance = text_distance(name, known);
        if (distance < least)
            least = distance, nearest = known;
    }
    if (nearest)
        return MISTAKE(p, start, "unknown function %s; did you mean %s?", name, nearest);
    return MISTAKE(p, start, "unknown function %s; a product needs a *, as in %s*(...)", name,
                   name);
}

static bool call(parser *p, const char *name, const char *start, expression *result) {
    for (size_t f = 0; f < COUNT_OF(functions_of_two); f++)
        if (strcmp(name, functions_of_two[f]) == 0)
            return call_of_two(p, name, result);
    const int function = find_function(name);
    if (function < 0)
        return refuse_function(p, name, start);
    if (!bracketed(p, 1, result))
        return false;
    *result = graph_call(p->graph, function, *result);
    return true;
}

static bool use_symbol(parser *p, const symbol *s, expression *result) {
    syntax *out = p->out;
    int i = 0;
    while (i < out->symbol_count &&
           (strcmp(out->symbols[i].name, s->name) != 0 || out->symbols[i].primes != s->primes))
        i++;
    if (i == MAX_SYMBOLS)
        return MISTAKE(p, out->text + s->place, "the names are over the limit of %d", MAX_SYMBOLS);
    if (i == out->symbol_count)
        out->symbols[out->symbol_count++] = *s;
    statement *own = p->left_of;
    if (own && s->primes > (own->defined < 0 ? 0 : out->symbols[own->defined].primes))
        own->defined = i, own->defined_place = s->place;
    *result = graph_leaf(p->graph, OP_SYMBOL, i);
    return true;
}

static bool named(parser *p, expression *result) {
    const char *start = p->at;
    symbol s = {.place = (int)(start - p->out->text)};
    while (starts_name(*p->at) || isdigit((unsigned char)*p->at))
        p->at++;
    if (p->at - start > MAX_NAME)
        return MISTAKE(p, start, "this name is over the limit of %d letters", MAX_NAME);
    memcpy(s.name, start, (size_t)(p->at - start));
    for (; *p->at == '\''; p->at++)
        s.primes++;
    if (s.primes > 2)
        return MISTAKE(p, start,
                       "only first and second derivatives can be used; give %s'' a "
                       "variable of its own",
                       s.name);
    if (s.primes == 0 && accept(p, "("))
        return call(p, s.name, start, result);
    if (find_function(s.name) >= 0)
        return MISTAKE(p, start, "%s is a function; write %s(...)", s.name, s.name);
    if (strcmp(s.name, "pi") != 0)
        return use_symbol(p, &s, result);
    *result = graph_number(p->graph, FULL_TURN / 2);
    return s.primes == 0 || MISTAKE(p, start, "pi is a constant, not a variable");
}

static bool operand(parser *p, expression *result) {
    const char c = peek(p);
    if (starts_number(c))
        return number(p, result);
    if (starts_name(c))
        return named(p, result);
    if (accept(p, "("))
        return bracketed(p, 1, result);
    if (ends_statement(c) || strchr(")*/^=,", c))
        return MISTAKE(p, p->at, "a value is missing here");
    return refuse_leftover(p);
}

/* A power binds tighter than a sign, and from the right: -x^2 is -(x^2), and 2^3^2 is 2^9. */
static bool signed_power(parser *p, expression *result) {
    bool negative = false;
    for (char c; (c = peek(p)) == '+' || c == '-'; p->at++)
        negative ^= c == '-';
    if (!operand(p, result))
        return false;
    if (accept(p, "^") || accept(p, "**")) {
        expression exponent = ZERO;
        if (++p->powers > MAX_BRACKET_DEPTH)
            return MISTAKE(p, p->at, "the nesting is over the limit of %d", MAX_BRACKET_DEPTH);
        if (!signed_power(p, &exponent))
            return false;
        p->powers--;
        *result = graph_power(p->graph, *result, exponent);
    }
    *result = negative ? graph_negate(p->graph, *result) : *result;
    return true;
}

static bool product(parser *p, expression *result) {
    if (!signed_power(p, result))
        return false;
    for (char c; (c = peek(p)) == '*' || c == '/';) {
        const char *place = p->at++;
        expression next = ZERO;
        if (!signed_power(p, &next))
            return false;
        if (c == '/' && next == ZERO && !p->graph->full)
            return MISTAKE(p, place, "this divides by zero");
        *result = (c == '*' ? graph_multiply : graph_divide)(p->graph, *result, next);
    }
    return true;
}

static bool sum(parser *p, expression *result) {
    if (!product(p, result))
        return false;
    for (char c; (c = peek(p)) == '+' || c == '-';) {
        expression next = ZERO;
        p->at++;
        if (!product(p, &next))
            return false;
        *result = (c == '+' ? graph_add : graph_subtract)(p->graph, *result, next);
    }
    return true;
}

static bool one_statement(parser *p) {
    const char *start = p->at;
    if (p->out->statement_count == MAX_DIM)
        return MISTAKE(p, start, "the state is over the limit of %d variables", MAX_DIM);
    statement *s = p->left_of = &p->out->statements[p->out->statement_count++];
    s->defined = -1;
    s->place = (int)(start - p->out->text);
    if (!sum(p, &s->left))
        return false;
    p->left_of = NULL;
    if (!accept(p, "="))
        return refuse_leftover(p);
    if (s->defined < 0)
        return MISTAKE(p, start,
                       "the left side needs a derivative, as in x' = ... or x'' = ...; "
                       "a constant gets its value from --set");
    return sum(p, &s->right) && (ends_statement(peek(p)) || refuse_leftover(p));
}

bool parse_equations(const char *text, graph *g, syntax *out, failure *why) {
    *out = (syntax){.text = text};
    if (strlen(text) > MAX_EQUATION_BYTES)
        return REFUSE(why, "the text is too long: it is over the limit of %d bytes",
                      MAX_EQUATION_BYTES);
    parser p = {.out = out, .graph = g, .at = text, .why = why};
    for (char c; (c = peek(&p)) != '\0';)
        if (ends_statement(c))
            p.at++;
        else if (!one_statement(&p))
            return false;
    return out->statement_count > 0 || REFUSE(why, "there is no equation; write one as x' = -x");
}
