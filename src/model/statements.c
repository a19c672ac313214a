#include "model/statements.h"

static bool one_equation(names *n, const entry *e, statement *s) {
    parser *p = &n->parser;
    *s = (statement){.place = names_place(n), .defined = e->defined};
    return parse_expression(p, &s->left) && (parse_accept(p, "=") || parse_refuse_leftover(p)) &&
           parse_logic(p, &s->right) && (ends_statement(parse_peek(p)) || parse_refuse_leftover(p));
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

static bool one_event(parser *p, event_statement *e) {
    parse_keyword(p, "when");
    e->place = (int)(p->at - p->text);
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

bool statements_read(names *n, const outline *from, syntax *out) {
    bool ok = true;
    for (const entry *e = from->at; ok && e < from->at + from->count; e++) {
        outline_enter(n, e);
        ok = e->is_event ? one_event(&n->parser, &out->events[out->event_count++])
                         : one_equation(n, e, &out->statements[out->statement_count++]);
    }
    n->locals = NULL, n->by_leibniz = false;
    return ok;
}
