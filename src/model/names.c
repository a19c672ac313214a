#include "model/names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "model/delays.h"
#include "model/iteration.h"

#define MISTAKE NAMES_MISTAKE

enum { LEAST_SPENT = 16 }; /* bytes, for each use of a definition or a term of a sum */

/* For a name that need not be known yet. */
static expression anything(names *n) {
    return graph_leaf(n->parser.graph, OP_SYMBOL, MAX_SYMBOLS);
}

bool names_match(const names *n, const char *a, const char *b) {
    return (n->given.xppaut ? strcasecmp(a, b) : strcmp(a, b)) == 0;
}

bool names_is_given(const names *n, const char *name) {
    double value = 0;
    return n->given.find && n->given.find(n->given.user, name, &value);
}

definition *names_find(names *n, const char *name, bool is_function) {
    for (definition *d = n->definitions; d < n->definitions + n->definition_count; d++)
        if (d->is_function == is_function && names_match(n, d->name.name, name))
            return d;
    return NULL;
}

bool names_define(names *n, const symbol *name, const scope *locals, bool is_function) {
    definition *earlier = names_find(n, name->name, is_function);
    if (earlier && (is_function || (earlier->locals.count > 0) == (locals->count > 0)))
        return MISTAKE(n, name->place, "%s is defined twice", name->name);
    if (earlier && locals->count > 0) /* one by itself is an exception from a repeated one */
        return true;
    if (strcmp(name->name, "t") == 0 || parse_is_reserved(name->name, is_function))
        return MISTAKE(n, name->place, "the name %s is taken; call this something else",
                       name->name);
    if (n->definition_count == MAX_DEFINITIONS)
        return MISTAKE(n, name->place, "the definitions are over the limit of %d", MAX_DEFINITIONS);
    *(earlier ? earlier : &n->definitions[n->definition_count++]) =
        (definition){.name = *name,
                     .body = n->parser.at,
                     .locals = *locals,
                     .is_function = is_function,
                     .replaced = !is_function && names_is_given(n, name->name),
                     .value = NO_NODE};
    return true;
}

bool names_add_local(names *n, scope *to, const symbol *name, expression value) {
    for (int i = 0; i < to->count; i++)
        if (strcmp(to->at[i].name, name->name) == 0)
            return MISTAKE(n, name->place, "%s is an index or an argument here already",
                           name->name);
    if (name->primes > 0 || parse_is_reserved(name->name, false))
        return MISTAKE(n, name->place, "an index or an argument needs a plain name of its own");
    if (to->count == MAX_LOCALS)
        return MISTAKE(n, name->place, "the indices and arguments are over the limit of %d",
                       MAX_LOCALS);
    memcpy(to->at[to->count].name, name->name, sizeof name->name);
    to->at[to->count++].value = value;
    return true;
}

bool names_spend(names *n, size_t bytes, int place) {
    n->expanded += bytes + LEAST_SPENT;
    return n->expanded <= MAX_EXPANSION ||
           MISTAKE(n, place,
                   "written out, the functions, sums and repetitions are over the limit of %d "
                   "bytes",
                   MAX_EXPANSION);
}

/* `place` is where it is used. */
static bool read_body(names *n, definition *d, const scope *locals, int place, expression *result) {
    parser *p = &n->parser;
    if (d->open)
        return MISTAKE(n, place, "%s is defined in terms of itself", d->name.name);
    const parser outer = *p;
    const scope *outer_locals = n->locals;
    const bool by_leibniz = n->by_leibniz;
    p->at = d->body, p->enclosing += p->depth + p->powers + 1, p->depth = p->powers = 0;
    p->unreached = p->unreached && (d->is_function || n->mode != BUILDING);
    n->locals = locals, n->by_leibniz = false, d->open = d->used = true;
    const bool ok = (p->enclosing <= MAX_BRACKET_DEPTH ||
                     MISTAKE(n, place, "the nesting of definitions is over the limit of %d",
                             MAX_BRACKET_DEPTH)) &&
                    parse_logic(p, result) &&
                    (ends_statement(parse_peek(p)) || parse_refuse_leftover(p)) &&
                    names_spend(n, (size_t)(p->at - d->body), place);
    *p = outer, n->locals = outer_locals, n->by_leibniz = by_leibniz, d->open = false;
    return ok;
}

static bool probe(names *n, definition *d, int place) {
    const reading_mode mode = n->mode;
    const bool moved = n->moved;
    expression ignored = ZERO;
    n->mode = PROBING, n->moved = false;
    const bool ok = d->probed || read_body(n, d, &d->locals, place, &ignored);
    d->moves = d->moves || n->moved, d->probed = true;
    n->mode = mode, n->moved = moved || d->moves;
    return ok;
}

bool names_probe(names *n, definition *d, bool *moves) {
    return probe(n, d, d->name.place) && (*moves = d->moves, true);
}

static bool expand(names *n, definition *d, int place, expression *result) {
    expression value = d->value;
    const bool ok = value != NO_NODE || read_body(n, d, &d->locals, place, &value);
    *result = d->value = value;
    return ok;
}

bool names_expand(names *n, definition *d, expression *result) {
    return expand(n, d, d->name.place, result);
}

/* MAX_SYMBOLS if there is no room. */
int names_symbol(names *n, const symbol *s) {
    int i = 0;
    while (i < n->symbol_count &&
           (!names_match(n, n->symbols[i].name, s->name) || n->symbols[i].primes != s->primes))
        i++;
    if (i == n->symbol_count && i < MAX_SYMBOLS)
        n->symbols[n->symbol_count++] = *s;
    return i;
}

/* The frequency stays a constant even so, since the forcing's period goes by it. */
static bool build(names *n, const symbol *s, definition *d, expression *result) {
    if (d && !probe(n, d, s->place))
        return false;
    const bool frequency = d && !d->moves && strcmp(s->name, "omega") == 0 && !n->given.xppaut;
    if (d && d->replaced && d->moves)
        return MISTAKE(n, d->name.place,
                       "%s changes with the state or the time, and so cannot be set", d->name.name);
    if (d && !d->replaced && !frequency)
        return expand(n, d, s->place, result);
    const int i = names_symbol(n, s);
    *result = graph_leaf(n->parser.graph, OP_SYMBOL, i);
    return (i < MAX_SYMBOLS ||
            MISTAKE(n, s->place, "the names are over the limit of %d", MAX_SYMBOLS)) &&
           (!frequency || d->replaced || expand(n, d, s->place, &n->usual_omega));
}

static int find_derivative(const names *n, const char *name) {
    int i = 0;
    while (i < n->derivative_count && strcmp(n->derivatives[i].name, name) != 0)
        i++;
    return i;
}

bool names_is_variable(const names *n, const char *name) {
    const int position = *name == 'd' ? find_derivative(n, name + 1) : n->derivative_count;
    return find_derivative(n, name) < n->derivative_count ||
           (position < n->derivative_count && n->derivatives[position].primes == 2);
}

/* With delays a start may use the time, and is then the history. */
static bool is_moving(const names *n, const symbol *s) {
    return s->primes > 0 || names_is_variable(n, s->name) ||
           (strcmp(s->name, "t") == 0 && !(n->has_laws && n->delayed_count > 0));
}

static bool skim(names *n, const symbol *s) {
    const int i = find_derivative(n, s->name);
    if (i == MAX_DERIVATIVES || n->skimmed_count == MAX_DERIVATIVES)
        return i < MAX_DERIVATIVES ||
               MISTAKE(n, s->place, "the state is over the limit of %d variables", MAX_DIM);
    if (i == n->derivative_count || s->primes > n->derivatives[i].primes)
        n->derivatives[i] = *s;
    n->derivative_count += i == n->derivative_count;
    n->skimmed[n->skimmed_count] = i, n->skimmed_as[n->skimmed_count++] = *s;
    return true;
}

static bool count_with(names *n, const symbol *s, definition *d, expression *result) {
    double value = 0;
    n->counted = true;
    const bool given =
        s->primes == 0 && n->given.find && n->given.find(n->given.user, s->name, &value);
    if (!given && !d && strcmp(s->name, "t") == 0)
        return MISTAKE(n, s->place, "a delayed value has round brackets, as in x(t - 1)");
    if (!given)
        return d ? read_body(n, d, &d->locals, s->place, result)
                 : MISTAKE(n, s->place,
                           "an index or a bound needs a number, and %s has none; define it, as in "
                           "%s = 8, or give it with --set (a for covers only the one statement "
                           "after it)",
                           s->name, s->name);
    if (isnan(value))
        return MISTAKE(n, s->place, "%s is in an index or a bound, and so cannot be swept",
                       s->name);
    int i = 0;
    while (i < n->size_count && strcmp(n->sizes[i].name, s->name) != 0)
        i++;
    if (i == MAX_SIZES)
        return MISTAKE(n, s->place, "the names in indices are over the limit of %d", MAX_SIZES);
    n->sizes[i] = *s, n->size_count += i == n->size_count;
    *result = graph_number(n->parser.graph, value);
    if (d)
        d->used = true;
    return true;
}

/* After dx. */
static bool is_over_dt(parser *p) {
    parser ahead = *p;
    const bool over = parse_accept(&ahead, "/") && parse_keyword(&ahead, "dt");
    p->at = over ? ahead.at : p->at;
    return over;
}

static bool take_name(parser *p, const symbol *typed, expression *result) {
    names *n = (names *)p;
    symbol s = *typed;
    if (n->by_leibniz && *s.name == 'd' && s.name[1] && is_over_dt(p)) {
        memmove(s.name, s.name + 1, MAX_NAME);
        s.primes = 1, s.stem -= s.stem > 0;
    }
    for (int i = 0; n->locals && s.stem == 0 && i < n->locals->count; i++)
        if (strcmp(n->locals->at[i].name, s.name) == 0) {
            *result = n->locals->at[i].value, n->met_local = true;
            return s.primes == 0 ||
                   MISTAKE(n, s.place,
                           "%s is an index or an argument here, which has no derivative; pass "
                           "that as another argument",
                           s.name);
        }
    if (n->mode != COUNTING && iteration_is_counter(n, &s))
        s = (symbol){"t", .place = s.place};
    definition *d = s.primes == 0 ? names_find(n, s.name, false) : NULL;
    if (n->mode == COUNTING)
        return count_with(n, &s, d, result);
    if (n->mode == BUILDING && !(p->unreached && s.stem > 0))
        return build(n, &s, d, result);
    *result = anything(n);
    if (n->mode == SKIMMING)
        return s.primes == 0 || skim(n, &s);
    n->moved = n->moved || is_moving(n, &s);
    return !d || (p->unreached && s.stem > 0) || probe(n, d, s.place);
}

bool names_count(names *n, int *out) {
    const reading_mode mode = n->mode;
    const int place = names_place(n);
    expression e = ZERO;
    n->mode = COUNTING;
    const bool ok = parse_expression(&n->parser, &e);
    n->mode = mode;
    const double exact = n->parser.graph->nodes[e].number, x = round(exact); /* as of 0.3 / 0.1 */
    if (ok &&
        (!graph_is_number(n->parser.graph, e) || !(fabs(exact - x) < 1e-9) || fabs(x) > MAX_INDEX))
        return MISTAKE(n, place, "an index or a bound must be a whole number, up to %d", MAX_INDEX);
    *out = ok ? (int)x : 0;
    return ok;
}

static family *find_family(names *n, const char *name, int length) {
    for (family *f = n->families; f < n->families + n->family_count; f++)
        if (strncmp(f->stem, name, (size_t)length) == 0 && !f->stem[length])
            return f;
    return NULL;
}

bool names_extend_family(names *n, const symbol *member, bool wraps) {
    family *f = find_family(n, member->name, member->stem);
    if (!f && n->family_count == MAX_FAMILIES)
        return MISTAKE(n, member->place, "the indexed names are over the limit of %d",
                       MAX_FAMILIES);
    if (!f) {
        f = &n->families[n->family_count++];
        *f = (family){.first = member->index, .last = member->index};
        memcpy(f->stem, member->name, (size_t)member->stem);
    }
    f->first = member->index < f->first ? member->index : f->first;
    f->last = member->index > f->last ? member->index : f->last;
    f->wraps = f->wraps || wraps;
    return true;
}

static bool is_member(names *n, const family *f, int index) {
    char name[MAX_NAME + 12];
    snprintf(name, sizeof name, "%.*s%d", MAX_NAME, f->stem, index);
    const int i = find_derivative(n, name);
    return (i < n->derivative_count && n->derivatives[i].stem == 0) || names_find(n, name, false);
}

void names_widen_families(names *n) {
    for (family *f = n->families; f < n->families + n->family_count; f++) {
        while (is_member(n, f, f->first - 1))
            f->first--;
        while (is_member(n, f, f->last + 1))
            f->last++;
    }
}

/* An index that runs wraps round, and one that is fixed must be in range. */
static bool take_index(parser *p, symbol *s) {
    names *n = (names *)p;
    const bool met_local = n->met_local, by_leibniz = n->by_leibniz;
    n->met_local = n->by_leibniz = false;
    if (!names_count(n, &s->index))
        return false;
    const bool runs = n->met_local, lenient = p->unreached || n->mode == SKIMMING;
    n->met_local = met_local || runs, n->by_leibniz = by_leibniz;
    const family *f = find_family(n, s->name, s->stem);
    f = !f && *s->name == 'd' ? find_family(n, s->name + 1, s->stem - 1) : f;
    if (!f || !f->wraps || n->mode == SKIMMING)
        return s->index >= 0 || lenient ||
               MISTAKE(n, s->place, "the index %d is out of range: it is negative", s->index);
    if (!runs && !lenient && (s->index < f->first || s->index > f->last))
        return MISTAKE(n, s->place, "the index %d is out of range: %s runs from %d to %d", s->index,
                       f->stem, f->first, f->last);
    const int count = f->last - f->first + 1;
    s->index = f->first + ((s->index - f->first) % count + count) % count;
    return true;
}

static bool expect(names *n, const char *token, const char *form) {
    return parse_accept(&n->parser, token) ||
           MISTAKE(n, names_place(n), "a %s is missing here, as in %s", token, form);
}

/* An empty sum's term is read all the same, to pass over it. */
static bool take_sum(names *n, expression *result) {
    static const char form[] = "sum(j, 1, N, x[j])";
    parser *p = &n->parser;
    const scope *outer = n->locals;
    scope inner = outer ? *outer : (scope){0};
    symbol index;
    int first = 0, last = 0;
    if (!parse_name(p, &index) || !expect(n, ",", form) || !names_count(n, &first) ||
        !expect(n, ",", form) || !names_count(n, &last) || !expect(n, ",", form) ||
        !names_add_local(n, &inner, &index, ZERO))
        return false;
    const char *body = p->at;
    const bool unreached = p->unreached;
    bool ok = true;
    n->locals = &inner, p->unreached = unreached || last < first, *result = ZERO;
    for (int i = first; ok && (i <= last || i == first); i++) {
        expression term = ZERO;
        p->at = body, inner.at[inner.count - 1].value = graph_number(p->graph, i);
        ok = parse_logic(p, &term) && names_spend(n, (size_t)(p->at - body), index.place);
        *result = i <= last ? graph_add(p->graph, *result, term) : ZERO;
    }
    n->locals = outer, p->unreached = unreached;
    return ok;
}

static bool take_function(names *n, const symbol *s, definition *d, expression *result) {
    parser *p = &n->parser;
    scope arguments = d->locals;
    bool ok = true, fits = true;
    for (int i = 0; ok && fits && i < arguments.count; i++) {
        fits = i == 0 || parse_accept(p, ",");
        ok = !fits || parse_logic(p, &arguments.at[i].value);
    }
    if (ok && (!fits || parse_peek(p) == ','))
        return MISTAKE(n, s->place, "%s takes %d argument%s", s->name, arguments.count,
                       arguments.count == 1 ? "" : "s");
    *result = anything(n);
    return ok && (n->mode == SKIMMING || read_body(n, d, &arguments, s->place, result));
}

static bool take_noise(names *n, const symbol *s, expression *result) {
    int k = 0;
    if (!names_count(n, &k))
        return false;
    if (k < 0 || k > MAX_WHITE)
        return MISTAKE(n, s->place, "white takes a whole number from 0 to %d, as in white(1)",
                       MAX_WHITE);
    n->moved = true, *result = graph_leaf(n->parser.graph, OP_NOISE, k);
    return true;
}

static bool is_further(const names *n, const char *name) {
    return n->further.knows && n->parser.at >= n->further_text && n->further.knows(name);
}

static bool knows_call(parser *p, const symbol *s) {
    const char *name = s->name;
    return delays_knows((names *)p, name) ||
           (s->primes == 0 && (is_further((names *)p, name) || names_find((names *)p, name, true) ||
                               strcmp(name, "sum") == 0 || strcmp(name, "white") == 0));
}

static bool take_call(parser *p, const symbol *s, expression *result) {
    names *n = (names *)p;
    definition *d = names_find(n, s->name, true);
    if ((!d || s->primes > 0) && delays_knows(n, s->name))
        return delays_take(n, s, result);
    if (is_further(n, s->name))
        return n->further.take(n->further.user, s, result);
    return d                             ? take_function(n, s, d, result)
           : strcmp(s->name, "sum") == 0 ? take_sum(n, result)
                                         : take_noise(n, s, result);
}

static bool keep_text(char *room, const char *text, failure *why) {
    const size_t length = strlen(text);
    if (length > MAX_EQUATION_BYTES)
        return REFUSE(why, "the text is too long: it is over the limit of %d bytes",
                      MAX_EQUATION_BYTES);
    memcpy(room, text, length + 1);
    return true;
}

bool names_begin(names *n, const char *text, graph *g, const given_values *given, failure *why) {
    static const parser_extension extension = {iteration_take, take_index, knows_call, take_call};
    n->parser = (parser){.text = n->text,
                         .at = n->text,
                         .why = why,
                         .graph = g,
                         .take_name = take_name,
                         .extension = &extension};
    n->given = *given, n->usual_omega = NO_NODE;
    return keep_text(n->text, text, why);
}

bool names_turn_to(names *n, const char *text, failure *why) {
    char *line = n->text + strlen(n->text) + 1;
    *line = '\n';
    n->further_text = n->parser.at = line + 1, n->parser.why = why, n->locals = NULL,
    n->by_leibniz = false;
    return keep_text(line + 1, text, why);
}
