#include "expr/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/portable.h"
#include "base/text.h"
#include "expr/functions.h"
#include "expr/logic.h"

enum { SHOWN_BEFORE = 56, SHOWN = 76 }; /* bytes of a long line, around the caret */

/* A node of the parser's graph, or else a number. */
typedef union {
    expression node;
    double number;
} term;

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

/* A value is short, and its caller quotes it. */
static void point_out(const parser *p, const char *where) {
    const failure cause = *p->why;
    if (p->graph)
        parse_refuse(p->text, (int)(where - p->text), p->why, "%s", cause.message);
}

#define MISTAKE(p, where, ...) ((void)REFUSE((p)->why, __VA_ARGS__), point_out(p, where), false)

char parse_peek(parser *p) {
    while (isspace((unsigned char)*p->at) && (*p->at != '\n' || p->depth > 0 || !p->graph))
        p->at++;
    return *p->at;
}

bool parse_accept(parser *p, const char *token) {
    parse_peek(p);
    if (strncmp(p->at, token, strlen(token)) != 0)
        return false;
    p->at += strlen(token);
    return true;
}

bool parse_keyword(parser *p, const char *word) {
    const size_t length = strlen(word);
    parse_peek(p);
    return strncmp(p->at, word, length) == 0 && !isalnum((unsigned char)p->at[length]) &&
           p->at[length] != '_' && parse_accept(p, word);
}

static bool starts_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool starts_number(char c) {
    return (c >= '0' && c <= '9') || c == '.';
}

bool parse_refuse_leftover(parser *p) {
    const char c = parse_peek(p);
    if (!p->graph && c == ',')
        return REFUSE(p->why, "a comma cannot stand here; write decimals with a point");
    if (!p->graph)
        return REFUSE(
            p->why, "\"%.24s\" cannot follow a number; a product needs * and a list commas", p->at);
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

static bool refuse_non_number(const parser *p, const char *at) {
    if (!*at)
        return REFUSE(p->why, "a number is missing");
    if (strncasecmp(at, "nan", 3) == 0)
        return REFUSE(p->why, "NaN is not a number; give a finite value");
    if (*at == 't' && !starts_name(at[1]) && !starts_number(at[1]))
        return REFUSE(p->why,
                      "a value cannot use t; define that in the equation, as in x0 = cos(t)");
    if (strncasecmp(at, "inf", 3) == 0)
        return REFUSE(p->why, "infinity is not a finite number");
    return REFUSE(
        p->why,
        "\"%.24s\" is not a number; arithmetic has + - * / ^ ( ), pi, and functions such as sqrt",
        at);
}

static bool take_number(const parser *p, double x, term *result) {
    if (p->graph)
        result->node = graph_number(p->graph, x);
    else
        result->number = x;
    return p->graph || isfinite(x) || REFUSE(p->why, "the value is not a finite number");
}

static bool combine(const parser *p, const function_of_two *f, term *left, term right) {
    if (!p->graph)
        return take_number(p, f->evaluate(left->number, right.number), left);
    left->node = f->build(p->graph, left->node, right.node);
    return true;
}

static bool apply_logic(const parser *p, const logic_function *f, const term *arguments,
                        term *result) {
    expression nodes[MOST_ARGUMENTS] = {0};
    double numbers[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < f->count; i++)
        nodes[i] = arguments[i].node, numbers[i] = arguments[i].number;
    if (!p->graph)
        return take_number(p, logic_evaluate(f, numbers), result);
    result->node = f->build(p->graph, nodes);
    return true;
}

static bool logic(parser *p, term *result);
static bool signed_power(parser *p, term *result);

static bool number(parser *p, term *result) {
    const char *start = p->at;
    char *end = NULL;
    double x = strtod(start, &end);
    if (start[0] == '0' && tolower((unsigned char)start[1]) == 'x') /* strtod also takes hex */
        x = 0, p->at++;
    else
        p->at = end - (end > start && end[-1] == '.' && *end == '.'); /* as in 1..N */
    if (p->at == start)
        return MISTAKE(p, start, "this point belongs to no number");
    return take_number(p, x, result) &&
           (isfinite(x) || MISTAKE(p, start, "this number is too large"));
}

static bool open_bracket(parser *p) {
    return ++p->depth + p->enclosing <= MAX_BRACKET_DEPTH ||
           MISTAKE(p, p->at - 1, "the nesting is over the limit of %d", MAX_BRACKET_DEPTH);
}

static bool close_bracket(parser *p, const char *opening) {
    const bool closed = parse_accept(p, *opening == '(' ? ")" : "]");
    p->depth--;
    if (!closed && *opening == '[' && *p->at == ',')
        return MISTAKE(p, p->at,
                       "a name has only one index; count through a grid as in u[i + N*j]");
    if (!closed && (ends_statement(*p->at) || *p->at == '='))
        return MISTAKE(p, opening, "%s",
                       p->graph ? "unbalanced brackets: this one is never closed"
                                : "a closing bracket is missing");
    return closed || parse_refuse_leftover(p);
}

/* After the opening bracket: `count` arguments, and the closing one. Of three, the first chooses
 * between the others. */
static bool bracketed(parser *p, int count, term *results) {
    const char *opening = p->at - 1;
    const bool unreached = p->unreached;
    if (!open_bracket(p))
        return false;
    for (int i = 0; i < count; i++) {
        if (i > 0 && starts_name(parse_peek(p)))
            return parse_refuse_leftover(p);
        if (i > 0 && !parse_accept(p, ","))
            return MISTAKE(p, p->at, "a %s argument is missing", i == 1 ? "second" : "third");
        if (i > 0 && count == 3 && p->graph && graph_is_number(p->graph, results->node))
            p->unreached = unreached || (results->node == ZERO) == (i == 1);
        if (!logic(p, &results[i]))
            return false;
    }
    p->unreached = unreached;
    if (parse_peek(p) == ',' && count > 1)
        return MISTAKE(p, p->at, "this function takes only %d arguments", count);
    return close_bracket(p, opening);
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
    suggestion meant = {.wrong = name};
    if (p->graph && strcmp(name, "delay") == 0)
        return MISTAKE(p, start, "unknown function delay; a delayed value is written x(t - 1)");
    if (p->graph && strchr("tn", parse_peek(p)) && *p->at &&
        p->at[1 + strspn(p->at + 1, " ")] == '-' && strlen(name) < 3)
        return MISTAKE(p, start,
                       "unknown function %s; only the variables of a differential equation have "
                       "delayed values, and a product needs a *",
                       name);
    for (int f = 0; f < TYPEABLE_FUNCTIONS; f++)
        suggest(&meant, functions[f].name);
    for (const function_of_two *f = functions_of_two; f->name; f++)
        suggest(&meant, f->name);
    for (const logic_function *f = logic_functions; f->name; f++)
        suggest(&meant, f->name);
    if (*meant.nearest.text && meant.distance < strlen(name))
        return MISTAKE(p, start, "unknown function %s; did you mean %s?", name, meant.nearest.text);
    return MISTAKE(p, start, "unknown function %s; a product needs a *, as in %s*(...)", name,
                   name);
}

static const function_of_two *find_of_two(const char *name) {
    const function_of_two *f = functions_of_two;
    while (f->name && strcmp(f->name, name) != 0)
        f++;
    return f->name ? f : NULL;
}

bool parse_is_reserved(const char *name, bool is_function) {
    const int function = find_function(name);
    return strcmp(name, "pi") == 0 || (function >= 0 && function < RESERVED_FUNCTIONS) ||
           (is_function && find_of_two(name));
}

static bool call(parser *p, const symbol *s, term *result) {
    const char *opening = p->at - 1;
    if (p->extension && p->extension->knows_call(p, s))
        return open_bracket(p) && p->extension->take_call(p, s, &result->node) &&
               close_bracket(p, opening);
    const function_of_two *of_two = find_of_two(s->name);
    const logic_function *jumping = logic_find(s->name);
    const int function = find_function(s->name);
    term arguments[MOST_ARGUMENTS] = {0};
    if (jumping)
        return bracketed(p, jumping->count, arguments) &&
               apply_logic(p, jumping, arguments, result);
    if (!of_two && function < 0)
        return refuse_function(p, s->name, p->text + s->place);
    if (!bracketed(p, of_two ? 2 : 1, arguments))
        return false;
    *result = arguments[0];
    if (of_two)
        return combine(p, of_two, result, arguments[1]);
    if (!p->graph)
        return take_number(p, functions[function].evaluate(result->number), result);
    result->node = graph_call(p->graph, function, result->node);
    return true;
}

static bool add_letters(parser *p, symbol *s, const char *letters, size_t count) {
    const size_t length = strlen(s->name);
    if (length + count > MAX_NAME)
        return MISTAKE(p, p->text + s->place, "this name is over the limit of %d letters",
                       MAX_NAME);
    memcpy(s->name + length, letters, count);
    return true;
}

static bool read_letters(parser *p, symbol *s) {
    const char *start = p->at;
    while (starts_name(*p->at) || isdigit((unsigned char)*p->at))
        p->at++;
    return add_letters(p, s, start, (size_t)(p->at - start));
}

/* Letters may follow it, as in the start x[3]_0. */
static bool read_index(parser *p, symbol *s) {
    const char *opening = p->at++;
    short_text digits;
    s->stem = (int)strlen(s->name);
    return open_bracket(p) && p->extension->take_index(p, s) && close_bracket(p, opening) &&
           add_letters(p, s, digits.text,
                       (size_t)snprintf(digits.text, sizeof digits.text, "%d", s->index)) &&
           read_letters(p, s);
}

/* As in x[i], x[n+1] and x[i][n+1]. */
static bool read_brackets(parser *p, symbol *s) {
    return p->extension->take_iteration(p, s) &&
           (*p->at != '[' || (read_index(p, s) && p->extension->take_iteration(p, s)));
}

bool parse_name(parser *p, symbol *s) {
    const bool is_name = starts_name(parse_peek(p));
    const char *start = p->at;
    *s = (symbol){.place = (int)(start - p->text)};
    if (!is_name)
        return MISTAKE(p, start, "a name is missing here");
    if (!read_letters(p, s) || (p->extension && !read_brackets(p, s)))
        return false;
    for (char *c = s->name; !p->graph && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    for (; *p->at == '\''; p->at++)
        s->primes++;
    return s->primes <= 2 ||
           MISTAKE(p, start,
                   "only first and second derivatives can be used; give %s'' a variable of its own",
                   s->name);
}

/* Takes the bracket if so. */
static bool is_known_call(parser *p, const symbol *s) {
    p->at++;
    const bool known = p->extension && p->extension->knows_call(p, s);
    p->at -= !known;
    return known;
}

static bool named(parser *p, term *result) {
    const char *start = p->at;
    symbol s;
    if (!parse_name(p, &s))
        return false;
    if (p->graph && s.primes > 0 && strncmp(p->at, "(t)", 3) == 0) {
        p->at += 3;
        return p->take_name(p, &s, &result->node);
    }
    if (s.primes == 0 && (p->graph || strcmp(s.name, "pi") != 0) && parse_accept(p, "("))
        return call(p, &s, result);
    if (s.primes > 0 && *p->at == '(' && is_known_call(p, &s))
        return call(p, &s, result);
    if (s.primes > 0 && *p->at == '(')
        return MISTAKE(
            p, p->at,
            "a derivative takes no argument: the start of %s' is d%s0, and a product needs a *",
            s.name, s.name);
    if (find_function(s.name) >= 0 && parse_is_reserved(s.name, false))
        return MISTAKE(p, start, "%s is a function; write %s(...)", s.name, s.name);
    if (strcmp(s.name, "pi") != 0)
        return p->graph ? p->take_name(p, &s, &result->node) : refuse_non_number(p, start);
    return s.primes == 0 ? take_number(p, FULL_TURN / 2, result)
                         : MISTAKE(p, start, "pi is a constant, not a variable");
}

static bool operand(parser *p, term *result) {
    const char c = parse_peek(p);
    if (starts_number(c))
        return number(p, result);
    if (starts_name(c))
        return named(p, result);
    if (parse_accept(p, "("))
        return bracketed(p, 1, result);
    if (!p->graph)
        return refuse_non_number(p, p->at);
    if (ends_statement(c) || strchr(")*/^=,", c))
        return MISTAKE(p, p->at, "a value is missing here");
    return parse_refuse_leftover(p);
}

/* A power binds tighter than a sign, and from the right: -x^2 is -(x^2), and 2^3^2 is 2^9. */
static bool signed_power(parser *p, term *result) {
    bool negative = false;
    for (char c; (c = parse_peek(p)) == '+' || c == '-'; p->at++)
        negative ^= c == '-';
    if (!operand(p, result))
        return false;
    if (parse_accept(p, "^") || parse_accept(p, "**")) {
        term exponent = {0};
        if (++p->powers > MAX_BRACKET_DEPTH)
            return MISTAKE(p, p->at, "the nesting is over the limit of %d", MAX_BRACKET_DEPTH);
        if (!signed_power(p, &exponent) || !combine(p, find_of_two("pow"), result, exponent))
            return false;
        p->powers--;
    }
    if (negative && p->graph)
        result->node = graph_negate(p->graph, result->node);
    else if (negative)
        result->number = -result->number;
    return true;
}

static bool product(parser *p, term *result) {
    if (!signed_power(p, result))
        return false;
    for (char c; (c = parse_peek(p)) == '*' || c == '/';) {
        const char *place = p->at++;
        term next = {0};
        if (!signed_power(p, &next))
            return false;
        if (c == '/' && p->graph && next.node == ZERO && !p->graph->full && !p->unreached &&
            p->enclosing == 0)
            return MISTAKE(p, place, "this divides by zero");
        if (!combine(p, find_of_two(c == '*' ? "*" : "/"), result, next))
            return false;
    }
    return true;
}

static bool sum(parser *p, term *result) {
    if (!product(p, result))
        return false;
    for (char c; (c = parse_peek(p)) == '+' || c == '-';) {
        term next = {0};
        p->at++;
        if (!product(p, &next) || !combine(p, find_of_two(c == '+' ? "+" : "-"), result, next))
            return false;
    }
    return true;
}

/* NULL if none stands here. */
static const logic_function *take_comparison(parser *p) {
    for (const logic_function *f = logic_functions; !starts_name(*f->name); f++)
        if (parse_accept(p, f->name))
            return f;
    return NULL;
}

static bool comparison(parser *p, term *result) {
    term sides[2] = {0};
    if (!sum(p, &sides[0]))
        return false;
    const logic_function *f = take_comparison(p);
    *result = sides[0];
    if (f && !(sum(p, &sides[1]) && apply_logic(p, f, sides, result)))
        return false;
    const char *place = p->at;
    if (f && take_comparison(p))
        return MISTAKE(p, place, "join two comparisons with and, as in 0 < x and x < 1");
    return (*place != '&' && *place != '|') ||
           MISTAKE(p, place, "join comparisons with the words and, or");
}

static bool joined(parser *p, const char *word, bool (*part)(parser *, term *), term *result) {
    term sides[2] = {0};
    bool ok = part(p, &sides[0]);
    while (ok && parse_keyword(p, word))
        ok = part(p, &sides[1]) && apply_logic(p, logic_find(word), sides, &sides[0]);
    *result = sides[0];
    return ok;
}

static bool requirements(parser *p, term *result) {
    return joined(p, "and", comparison, result);
}

static bool logic(parser *p, term *result) {
    return joined(p, "or", requirements, result);
}

bool parse_logic(parser *p, expression *result) {
    term t = {ZERO};
    return logic(p, &t) && (*result = t.node, true);
}

bool parse_expression(parser *p, expression *result) {
    term t = {ZERO};
    return sum(p, &t) && (*result = t.node, true);
}

bool parse_value(const char *text, double *result, failure *why) {
    parser p = {.text = text, .at = text, .why = why};
    term t = {.number = 0};
    if (!sum(&p, &t) || (parse_peek(&p) && !parse_refuse_leftover(&p)))
        return false;
    *result = t.number + 0.0; /* no negative zero */
    return true;
}
