#include "model/statements.h"

#include <string.h>

static bool use_symbol(parser *p, const symbol *s, expression *result) {
    syntax *out = (syntax *)p;
    int i = 0;
    while (i < out->symbol_count &&
           (strcmp(out->symbols[i].name, s->name) != 0 || out->symbols[i].primes != s->primes))
        i++;
    if (i == MAX_SYMBOLS)
        return parse_refuse(p->text, s->place, p->why, "the names are over the limit of %d",
                            MAX_SYMBOLS);
    if (i == out->symbol_count)
        out->symbols[out->symbol_count++] = *s;
    statement *own = out->left_of;
    if (own && s->primes > (own->defined < 0 ? 0 : out->symbols[own->defined].primes))
        own->defined = i, own->defined_place = s->place;
    *result = graph_leaf(p->graph, OP_SYMBOL, i);
    return true;
}

static bool one_equation(syntax *out) {
    parser *p = &out->parser;
    const int place = (int)(p->at - p->text);
    if (out->statement_count == MAX_DIM)
        return parse_refuse(p->text, place, p->why, "the state is over the limit of %d variables",
                            MAX_DIM);
    statement *s = out->left_of = &out->statements[out->statement_count++];
    *s = (statement){.place = place, .defined = -1};
    if (!parse_expression(p, &s->left))
        return false;
    out->left_of = NULL;
    if (!parse_accept(p, "="))
        return parse_refuse_leftover(p);
    if (s->defined < 0)
        return parse_refuse(p->text, place, p->why,
                            "the left side needs a derivative, as in x' = ... or x'' = ...; "
                            "%s",
                            out->event_count > 0 ? "an event's resets are parted by commas"
                                                 : "a constant gets its value from --set");
    return parse_expression(p, &s->right) &&
           (ends_statement(parse_peek(p)) || parse_refuse_leftover(p));
}

/* A variable may be called stop. */
static bool says_stop(const parser *p) {
    parser ahead = *p;
    return parse_keyword(&ahead, "stop") &&
           (ends_statement(parse_peek(&ahead)) || *ahead.at == ',');
}

static bool one_reset(parser *p, event_statement *e) {
    parse_peek(p);
    const int place = (int)(p->at - p->text);
    if (says_stop(p))
        return parse_refuse(p->text, place, p->why,
                            "an event either stops or sets variables, so stop stands alone");
    expression target = ZERO;
    if (!ends_statement(*p->at) && !parse_expression(p, &target))
        return false;
    if (p->graph->nodes[target].op != OP_SYMBOL || !parse_accept(p, "="))
        return parse_refuse(p->text, place, p->why,
                            "an event must stop, or set variables, as in x' = -x', y = 0");
    if (e->count == MAX_DIM)
        return parse_refuse(p->text, place, p->why, "the resets are over the limit of %d", MAX_DIM);
    e->resets[e->count].target = target, e->resets[e->count].place = place;
    return parse_expression(p, &e->resets[e->count++].value);
}

/* After its `when`. */
static bool one_event(syntax *out) {
    parser *p = &out->parser;
    const int place = (int)(p->at - p->text);
    if (out->event_count == MAX_EVENTS)
        return parse_refuse(p->text, place, p->why, "the events are over the limit of %d",
                            MAX_EVENTS);
    event_statement *e = &out->events[out->event_count++];
    e->place = place;
    if (!parse_condition(p, &e->when))
        return false;
    if (!parse_accept(p, ":"))
        return parse_refuse(p->text, (int)(p->at - p->text), p->why,
                            "a : is missing here, as in when x < 0: stop");
    const char *actions = p->at;
    if (parse_keyword(p, "stop") && ends_statement(parse_peek(p)))
        return true;
    p->at = actions;
    do {
        if (!one_reset(p, e))
            return false;
    } while (parse_accept(p, ","));
    const int next = (int)(p->at - p->text);
    if (parse_keyword(p, "and"))
        return parse_refuse(p->text, next, p->why, "part resets with commas, as in x' = 0, y = 1");
    return ends_statement(parse_peek(p)) || parse_refuse_leftover(p);
}

/* An equation may begin with a name `when`, but has none of the signs that an event needs. */
static bool one_statement(syntax *out) {
    parser *p = &out->parser;
    const bool has_condition = strcspn(p->at, ":<>") < strcspn(p->at, ";\n");
    if (has_condition && parse_keyword(p, "when"))
        return one_event(out);
    const int place = (int)(p->at - p->text);
    if (strcspn(p->at, ":") < strcspn(p->at, ";\n") && strcspn(p->at, "<>") < strcspn(p->at, ":="))
        return parse_refuse(p->text, place, p->why,
                            "an event begins with the word when, as in when x < 0: stop");
    return one_equation(out);
}

bool parse_equations(const char *text, graph *g, syntax *out, failure *why) {
    *out = (syntax){.parser = {text, text, why, g, use_symbol, 0, 0}};
    if (strlen(text) > MAX_EQUATION_BYTES)
        return REFUSE(why, "the text is too long: it is over the limit of %d bytes",
                      MAX_EQUATION_BYTES);
    for (char c; (c = parse_peek(&out->parser)) != '\0';)
        if (ends_statement(c))
            out->parser.at++;
        else if (!one_statement(out))
            return false;
    return out->statement_count > 0 || REFUSE(why, "there is no equation; write one as x' = -x");
}
