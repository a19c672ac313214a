#include "model/delays.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "expr/derive.h"

static bool is_letter(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Without a t in the brackets, x(1 - x) is a product that lacks its star. */
bool delays_knows(names *n, const char *name) {
    bool timed = false;
    int depth = 1;
    for (const char *c = n->parser.at; *c && depth > 0; c++) {
        depth += (*c == '(') - (*c == ')');
        timed = timed || (*c == 't' && !is_letter(c[-1]) && !is_letter(c[1]));
    }
    return timed && !*n->counter && names_is_variable(n, name);
}

bool delays_take(names *n, const symbol *s, expression *result) {
    expression when = ZERO;
    if (parse_accept(&n->parser, "t)")) { /* the present value, as papers write it */
        n->parser.at--;
        return n->parser.take_name(&n->parser, s, result);
    }
    if (!parse_expression(&n->parser, &when))
        return false;
    n->moved = true, *result = graph_leaf(n->parser.graph, OP_SYMBOL, MAX_SYMBOLS);
    if (n->mode != BUILDING)
        return true;
    int k = 0;
    while (k < n->delayed_count &&
           (n->delayed[k].when != when || n->delayed[k].name.primes != s->primes ||
            !names_match(n, n->delayed[k].name.name, s->name)))
        k++;
    if (k == n->delayed_count && n->has_laws)
        return NAMES_MISTAKE(n, s->place,
                             "only the delayed values that the equation has can stand here");
    if (k == MAX_LAGGED)
        return NAMES_MISTAKE(n, s->place, "the delayed values are over the limit of %d",
                             MAX_LAGGED);
    if (k == n->delayed_count)
        n->delayed[k].name = *s, n->delayed[n->delayed_count++].when = when;
    *result = graph_leaf(n->parser.graph, OP_STATE, n->dimension + k);
    return true;
}

static bool find_variable(ode_system *s, const symbol *name, int *out) {
    const int named = system_find_variable(s, name->name);
    const bool has_velocity = named + 1 < s->dimension && s->variables[named + 1].is_velocity;
    *out = named + name->primes;
    return (named >= 0 && name->primes <= has_velocity) ||
           READING_MISTAKE(s, name->place,
                           "a delayed highest derivative makes a neutral equation, and those are "
                           "not supported");
}

static bool find_delay(ode_system *s, expression when, int place, int *out) {
    graph *g = &s->graph;
    const expression t = graph_leaf(g, OP_TIME, 0);
    if (!reading_resolve(s, IN_A_LAW, place, &when))
        return false;
    if (graph_uses(g, when, USES_STATE))
        return READING_MISTAKE(s, place, "delays that depend on the state are not supported");
    if (derive(g, when, t) != ONE || derive_misses(g, when, t))
        return READING_MISTAKE(s, place,
                               "delays that change with the time are not supported; write x(t - "
                               "tau), with a constant tau");
    const expression delay = graph_negate(g, graph_replace(g, when, t, ZERO));
    if (graph_is_number(g, delay) && g->nodes[delay].number < 0)
        return READING_MISTAKE(s, place, "this lies in the future; a delay is written x(t - 1)");
    for (*out = 0; *out < s->delay_count && s->delays[*out] != delay;)
        ++*out;
    if (*out == MAX_DELAYS)
        return READING_MISTAKE(s, place, "the different delays are over the limit of %d",
                               MAX_DELAYS);
    s->delays[*out] = delay, s->delay_count += *out == s->delay_count;
    return reading_check_numbers(s, place, delay);
}

bool delays_read(ode_system *s) {
    names *n = &s->reading->names;
    bool ok = true, timed = false;
    n->has_laws = true;
    for (int k = 0; ok && k < n->delayed_count; k++, s->lagged_count++)
        ok = find_variable(s, &n->delayed[k].name, &s->lagged[k].variable) &&
             find_delay(s, n->delayed[k].when, n->delayed[k].name.place, &s->lagged[k].delay);
    if (!ok || s->lagged_count == 0)
        return ok;
    if (s->event_count > 0 || s->noise_count > 0)
        return READING_MISTAKE(s, n->delayed->name.place, "%s not supported together with delays",
                               s->event_count > 0 ? "events are" : "noise is");
    for (int i = 0; i < s->dimension; i++)
        timed = timed || graph_uses(&s->graph, s->rates[i], USES_TIME);
    s->time_place = timed ? s->time_place : -1;
    return true;
}

bool delays_check_present(ode_system *s, int place, expression e) {
    for (int k = 0; k < s->lagged_count; k++)
        if (graph_replace(&s->graph, e, graph_leaf(&s->graph, OP_STATE, s->dimension + k), ZERO) !=
            e)
            return READING_MISTAKE(s, place,
                                   "last takes no delayed value, nor a rate that has one");
    return true;
}
