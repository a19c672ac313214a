#include "model/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "model/iteration.h"

#define MISTAKE NAMES_MISTAKE

typedef enum { AN_EQUATION, AN_EVENT, A_DEFINITION, AN_ELEMENT, A_FUNCTION, A_REPETITION } form;

static const char *end_of_statement(const char *c) {
    for (int depth = 0; *c && *c != ';' && (*c != '\n' || depth > 0); c++)
        depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
    return c;
}

static const char *after(const char *c, const char *letters) {
    return c + strspn(c, letters);
}

static bool is_word(const char *c, const char *word) {
    return (size_t)(after(c, NAME_LETTERS) - c) == strlen(word) &&
           strncmp(c, word, strlen(word)) == 0;
}

static bool assigns(const char *c) {
    return *after(c, SPACES) == '=';
}

/* A keyword counts only where no equation could have a name there. */
static form form_of(const char *c) {
    const char *name_end = isdigit((unsigned char)*c) ? c : after(c, NAME_LETTERS);
    const char *next = after(name_end, SPACES), *closing = c + strcspn(c, "];\n");
    const char *arguments = *next == '(' ? after(next + 1, NAME_LETTERS SPACES ",") : next;
    if (name_end > c && assigns(next))
        return A_DEFINITION;
    if (name_end > c && *name_end == '[' && *closing == ']' &&
        assigns(after(closing + 1, NAME_LETTERS)))
        return AN_ELEMENT;
    if (name_end > c && *next == '(' && *arguments == ')' && assigns(arguments + 1))
        return A_FUNCTION;
    if (is_word(c, "for") && next > name_end && after(next, NAME_LETTERS) > next)
        return A_REPETITION;
    const bool conditional =
        strcspn(c, ":") < strcspn(c, ";\n") || strcspn(c, "<>") < strcspn(c, "=;\n");
    return is_word(c, "when") && conditional ? AN_EVENT : AN_EQUATION;
}

static bool take_definition(names *n, const scope *locals) {
    symbol name;
    n->mode = SKIMMING;
    if (!parse_name(&n->parser, &name) || !parse_accept(&n->parser, "="))
        return false;
    if (name.index < 0)
        return MISTAKE(n, name.place, "the index %d is out of range: it is negative", name.index);
    const bool is_element =
        name.stem > 0 && !name.name[name.stem + (int)strspn(name.name + name.stem, "0123456789")];
    return names_define(n, &name, locals, false) &&
           (!is_element || names_extend_family(n, &name, locals->count > 0));
}

static bool take_function(names *n) {
    parser *p = &n->parser;
    scope arguments = {0};
    symbol name, argument;
    bool ok = parse_name(p, &name) && parse_accept(p, "(");
    do {
        if (ok && isdigit((unsigned char)parse_peek(p)))
            return MISTAKE(n, names_place(n),
                           "a function's arguments are names; a start is written as %s0 = 1",
                           name.name);
        ok = ok && parse_name(p, &argument) && names_add_local(n, &arguments, &argument, ZERO);
    } while (ok && parse_accept(p, ","));
    return ok && ((parse_accept(p, ")") && parse_accept(p, "=")) || parse_refuse_leftover(p)) &&
           names_define(n, &name, &arguments, true);
}

static bool add_entry(names *n, outline *out, const scope *locals, bool is_event) {
    const int place = names_place(n);
    const char *c = n->parser.at;
    if (is_event && out->count - out->equation_count == MAX_EVENTS)
        return MISTAKE(n, place, "the events are over the limit of %d", MAX_EVENTS);
    if (!is_event && strcspn(c, ":") < strcspn(c, ";\n") && strcspn(c, "<>") < strcspn(c, ":="))
        return MISTAKE(n, place, "an event begins with the word when, as in when x < 0: stop");
    if (!is_event && strchr("+*/^", *c) && strcspn(c, "=") >= strcspn(c, ";\n"))
        return MISTAKE(
            n, place,
            "an = is missing; to go on over several lines, put brackets round the right side");
    if (!is_event && out->equation_count++ == MAX_DIM)
        return MISTAKE(n, place, "the state is over the limit of %d variables", MAX_DIM);
    out->at[out->count++] = (entry){.at = c, .locals = *locals, .is_event = is_event};
    return true;
}

static bool take_statement(names *n, outline *out, const scope *locals);

static bool take_repetition(names *n, outline *out, const scope *outer) {
    parser *p = &n->parser;
    scope inner = *outer;
    symbol index;
    int first = 0, last = 0;
    if (!parse_keyword(p, "for") || !parse_name(p, &index))
        return false;
    const char *const parts[] = {"in", "..", ":"};
    for (int i = 0; i < 3; i++)
        if (!(i == 0 ? parse_keyword : parse_accept)(p, parts[i]))
            return MISTAKE(n, names_place(n), "%s is missing here, as in for i in 1..N: x[i]' = 0",
                           parts[i]);
        else if (i < 2 && !names_count(n, i == 0 ? &first : &last))
            return false;
    if (ends_statement(parse_peek(p)))
        return MISTAKE(n, names_place(n), "what is repeated must follow on the same line");
    const char *body = p->at;
    bool ok = names_add_local(n, &inner, &index, ZERO);
    for (int i = first; ok && i <= last; i++) {
        p->at = body, inner.at[inner.count - 1].value = graph_number(p->graph, i);
        ok = names_spend(n, (size_t)(end_of_statement(body) - body), index.place) &&
             take_statement(n, out, &inner);
    }
    return ok;
}

/* Plain definitions and functions are known by now. */
static bool take_statement(names *n, outline *out, const scope *locals) {
    bool is_next = false;
    n->locals = locals;
    if (!iteration_recognise(n, &is_next))
        return false;
    const form own = is_next ? AN_EQUATION : form_of(n->parser.at);
    if (own == A_DEFINITION || own == A_FUNCTION)
        return locals->count == 0 ||
               MISTAKE(n, names_place(n), "a repeated definition needs an index, as in k[i] = i");
    const bool ok = own == A_REPETITION ? take_repetition(n, out, locals)
                    : own == AN_ELEMENT ? take_definition(n, locals)
                                        : add_entry(n, out, locals, own == AN_EVENT);
    n->locals = NULL;
    return ok;
}

/* Bounds and indices may use these, so they come first. */
static bool take_if_plain(names *n, outline *out, const scope *locals) {
    const form own = form_of(n->parser.at);
    const char *c = n->parser.at;
    (void)out;
    if (own == AN_EQUATION || own == A_REPETITION) {
        const char *statement = own == A_REPETITION ? c + strcspn(c, ":;\n") : c;
        n->has_derivatives =
            n->has_derivatives || strcspn(statement, "'/") < strcspn(statement, "=;\n");
    }
    return own == A_FUNCTION ? take_function(n) : own != A_DEFINITION || take_definition(n, locals);
}

static bool take_all(names *n, outline *out, bool (*take)(names *, outline *, const scope *)) {
    static const scope none;
    parser *p = &n->parser;
    p->at = p->text;
    for (char c; (c = parse_peek(p)) != '\0';) {
        const char *end = ends_statement(c) ? p->at + 1 : end_of_statement(p->at);
        if (!ends_statement(c) && !take(n, out, &none))
            return false;
        p->at = end;
    }
    return true;
}

void outline_enter(names *n, const entry *e) {
    n->parser.at = e->at, n->locals = &e->locals;
    n->by_leibniz = !e->is_event && strcspn(e->at, "=") <= strcspn(e->at, "'");
}

/* The derivatives on one left side, which it could define. */
typedef struct {
    int count, derivative[MAX_DERIVATIVES];
    symbol as[MAX_DERIVATIVES];
} choice;

static bool skim_left(names *n, const entry *e, choice *out) {
    expression ignored = ZERO;
    outline_enter(n, e);
    n->mode = SKIMMING, n->skimmed_count = 0;
    if (!parse_expression(&n->parser, &ignored) ||
        (!parse_accept(&n->parser, "=") && !parse_refuse_leftover(&n->parser)))
        return false;
    out->count = 0;
    for (int primes = 2; primes > 0; primes--)
        for (int k = 0; k < n->skimmed_count; k++)
            if (n->skimmed_as[k].primes == primes)
                out->derivative[out->count] = n->skimmed[k],
                out->as[out->count++] = n->skimmed_as[k];
    return out->count > 0 ||
           MISTAKE(n, (int)(e->at - n->parser.text),
                   "the left side needs a derivative, as in x' = ... or x'' = ...; a definition "
                   "has a name alone there, and an event's resets are parted by commas");
}

typedef struct {
    choice choices[MAX_DIM];
    int chosen[MAX_DIM];
    int owner[MAX_DERIVATIVES]; /* 1 + the equation, or 0 */
    bool tried[MAX_DERIVATIVES];
} matching;

/* It takes one that is free, or else one whose owner can take another. */
static bool match(const names *n, matching *m, int equation) {
    const choice *c = &m->choices[equation];
    for (int evicts = 0; evicts <= 1; evicts++)
        for (int k = 0; k < c->count; k++) {
            const int d = c->derivative[k];
            if (c->as[k].primes < n->derivatives[d].primes || c->as[k].index < 0 || m->tried[d] ||
                (m->owner[d] && !evicts))
                continue;
            m->tried[d] = true;
            if (!m->owner[d] || match(n, m, m->owner[d] - 1)) {
                m->owner[d] = 1 + equation, m->chosen[equation] = k;
                return true;
            }
        }
    return false;
}

/* An equation that gets none of its own keeps its first, which is then defined twice. */
static bool choose_derivatives(names *n, outline *out, matching *m) {
    int count = 0;
    for (const entry *e = out->at; e < out->at + out->count; e++)
        if (!e->is_event && !skim_left(n, e, &m->choices[count++]))
            return false;
    for (int i = 0; i < count; i++) {
        memset(m->tried, 0, sizeof m->tried);
        match(n, m, i);
    }
    count = 0;
    for (entry *e = out->at; e < out->at + out->count; e++) {
        if (e->is_event)
            continue;
        const symbol *s = &e->defined;
        e->defined = m->choices[count].as[m->chosen[count]];
        count++;
        if (s->index < 0)
            return MISTAKE(n, s->place, "the index %d is out of range: it is negative", s->index);
        if (s->stem > 0 && !names_extend_family(n, s, true))
            return false;
    }
    return true;
}

/* It would stand in for the variable's delayed values. */
static bool refuse_history(names *n) {
    for (const definition *d = n->definitions; d < n->definitions + n->definition_count; d++)
        if (d->is_function && names_is_variable(n, d->name.name))
            return MISTAKE(n, d->name.place,
                           "%s is a variable; its start or history is written %s0 = ...",
                           d->name.name, d->name.name);
    return true;
}

static bool refuse_empty(names *n) {
    if (n->definition_count == 0)
        return REFUSE(n->parser.why, "there is no equation; write one as x' = -x");
    return MISTAKE(n, n->definitions->name.place,
                   "there are only definitions; an equation needs a derivative, as in x' = -x");
}

bool outline_make(names *n, outline *out) {
    matching *m = allocated(calloc(1, sizeof *m), n->parser.why);
    const bool ok = m && take_all(n, out, take_if_plain) && take_all(n, out, take_statement) &&
                    choose_derivatives(n, out, m) && (out->equation_count > 0 || refuse_empty(n)) &&
                    refuse_history(n);
    free(m);
    if (ok)
        names_widen_families(n);
    n->mode = BUILDING, n->by_leibniz = false, n->locals = NULL;
    return ok;
}
