#include "model/switches.h"

#include <stdlib.h>

#include "expr/derive.h"
#include "expr/functions.h"

/* Further kinks are left to the control of the steps, which cannot miss them. */
enum { ROOM_FOR_KINKS = 16 };

typedef struct {
    ode_system *system;
    switch_list *list;
    bool *fragile; /* for each node: a root, a log or the like needs it to keep its sign */
    expression blends[MAX_SWITCHES];
    expression roots[MAX_DIM + 2 * MAX_OF_A_KIND]; /* the rates, and what means and peaks are of */
    size_t root_count;
    int of_the_rates; /* the switches up to here are events, and their jumps */
} rewriting;

/* What is left of a product without that factor, or NO_NODE if it has none such. */
static expression without_factor(graph *g, expression product, expression factor) {
    const node n = g->nodes[product];
    if (product == factor)
        return ONE;
    for (int i = 0; i < (n.op == OP_MULTIPLY ? 2 : n.op == OP_NEGATE); i++) {
        const expression rest = without_factor(g, n.operand[i], factor);
        if (rest != NO_NODE)
            return n.op == OP_NEGATE ? graph_negate(g, rest)
                                     : graph_multiply(g, rest, n.operand[!i]);
    }
    return NO_NODE;
}

/* Up to the count of switches, if it is not among them. */
static int place_of(const ode_system *s, const switch_list *list, expression surface) {
    const node *n = &s->graph.nodes[surface];
    const expression bare = n->op == OP_NEGATE ? n->operand[0] : surface;
    int k = s->event_count;
    while (k < list->count && list->at[k].surface[SURFACE_VALUE] != bare)
        k++;
    return k;
}

expression switches_side(ode_system *s, switch_list *list, expression surface, int room) {
    graph *g = &s->graph;
    const int k = place_of(s, list, surface);
    const bool negated = g->nodes[surface].op == OP_NEGATE;
    if (k == list->count && k >= room) {
        list->overfull = list->overfull || room == MAX_SWITCHES;
        return NO_NODE;
    }
    list->at[k].surface[SURFACE_VALUE] = negated ? graph_negate(g, surface) : surface;
    list->count += k == list->count;
    const expression side = graph_leaf(g, OP_SIDE, k);
    return negated ? graph_negate(g, side) : side;
}

/* k u / abs(u) and k abs(u) / u are signs too. */
static expression side_for_jump(void *user, expression old, expression e) {
    rewriting *r = user;
    graph *g = &r->system->graph;
    const node n = g->nodes[e];
    expression surface = graph_is_call(g, e, FUNCTION_SIGN) ? n.operand[0] : NO_NODE, rest = ONE;
    (void)old;
    if (n.op == OP_DIVIDE) {
        const bool over_size = graph_is_call(g, n.operand[1], FUNCTION_ABS);
        surface = over_size ? g->nodes[n.operand[1]].operand[0] : n.operand[1];
        rest = without_factor(g, n.operand[0],
                              over_size ? surface : graph_call(g, FUNCTION_ABS, surface));
    }
    if (surface == NO_NODE || rest == NO_NODE || !graph_uses(g, surface, USES_STATE | USES_TIME))
        return e;
    const expression side = switches_side(r->system, r->list, surface, MAX_SWITCHES);
    if (side == NO_NODE)
        return e;
    r->list->at[place_of(r->system, r->list, surface)].jumps = true;
    return graph_multiply(g, rest, side);
}

/* A kink is only located, and not smoothed out, where it is fragile, or lies on a jump: sliding
 * needs rates that are linear in the side. */
static expression side_for_kink(void *user, expression old, expression e) {
    rewriting *r = user;
    graph *g = &r->system->graph;
    const bool size = graph_is_call(g, e, FUNCTION_ABS);
    if (!(size || graph_is_call(g, e, FUNCTION_GATE)) || !graph_uses(g, e, USES_STATE | USES_TIME))
        return e;
    const expression surface = g->nodes[e].operand[0];
    const expression side = switches_side(r->system, r->list, surface, ROOM_FOR_KINKS);
    if (side == NO_NODE || r->fragile[old] ||
        r->list->at[place_of(r->system, r->list, surface)].jumps)
        return e;
    return size ? graph_multiply(g, side, surface) : side;
}

static bool has_edge(const graph *g, expression e) {
    return (g->nodes[e].op == OP_POWER && !graph_is_small_power(g, e)) ||
           graph_is_call(g, e, FUNCTION_SQRT) || graph_is_call(g, e, FUNCTION_LOG) ||
           graph_is_call(g, e, FUNCTION_ASIN) || graph_is_call(g, e, FUNCTION_ACOS);
}

static bool replace_kinks(rewriting *r) {
    graph *g = &r->system->graph;
    expression *order = graph_schedule(g, r->roots, r->root_count), *end = order;
    r->fragile = calloc((size_t)g->count, sizeof *r->fragile);
    const bool ok = order && r->fragile;
    while (ok && *end != NO_NODE)
        end++;
    while (end > order) {
        const expression e = *--end, *operand = g->nodes[e].operand;
        for (int i = 0; i < 3 && operand[i] != NO_NODE; i++)
            r->fragile[operand[i]] = r->fragile[operand[i]] || r->fragile[e] || has_edge(g, e);
    }
    if (ok)
        graph_rewrite(g, r->roots, r->root_count, side_for_kink, r);
    free(order);
    free(r->fragile);
    return ok;
}

expression switches_rate(ode_system *s, expression e) {
    graph *g = &s->graph;
    expression rate = derive(g, e, graph_leaf(g, OP_TIME, 0));
    for (int i = 0; i < s->dimension; i++) {
        const expression slope = derive(g, e, graph_leaf(g, OP_STATE, i));
        rate = slope == ZERO ? rate : graph_add(g, rate, graph_multiply(g, slope, s->rates[i]));
    }
    return rate;
}

expression switches_held(graph *g, int k) {
    const expression side = graph_leaf(g, OP_SIDE, k);
    return graph_subtract(g, ONE, graph_multiply(g, side, side));
}

/* The factor is a product, since a sum would be merged into the guard's, and round the gap to the
 * last digit of 1. */
void switches_guard_hold(graph *g, switch_entry *w, int k, expression reserve) {
    const expression side = graph_leaf(g, OP_SIDE, k), below = graph_subtract(g, ONE, side);
    const expression held = graph_multiply(g, below, graph_add(g, ONE, side));
    w->guard = graph_add(g, w->guard, graph_multiply(g, held, reserve));
}

expression switches_held_quotient(graph *g, int k, expression a, expression b) {
    const expression held = switches_held(g, k);
    return graph_divide(g, graph_multiply(g, held, a),
                        graph_add(g, graph_multiply(g, held, b), graph_subtract(g, ONE, held)));
}

static void describe(ode_system *s, switch_entry *w, int k) {
    graph *g = &s->graph;
    const expression side = graph_leaf(g, OP_SIDE, k), value = w->surface[SURFACE_VALUE];
    expression rate = w->surface[SURFACE_DRIFT] = derive(g, value, graph_leaf(g, OP_TIME, 0));
    for (int i = 0; i < s->dimension; i++) {
        const expression slope = derive(g, value, graph_leaf(g, OP_STATE, i));
        w->surface[SURFACE_NORMAL + i] = slope;
        rate = graph_add(g, rate, graph_multiply(g, slope, graph_leaf(g, OP_CHANGE, i)));
    }
    w->guard = graph_multiply(g, side, value);
    w->guard_slope = graph_uses(g, value, USES_STATE) ? graph_multiply(g, side, rate) : ZERO;
}

/* Along an orbit g changes at the rate a + b side. Where both sides push onto the switch, it slides
 * under the blend -a / b of the two (Filippov), until that leaves [-1, 1]. Returns the side as the
 * rates are to have it. */
static expression let_slide(ode_system *s, switch_list *list, int k) {
    graph *g = &s->graph;
    switch_entry *w = &list->at[k];
    const expression side = graph_leaf(g, OP_SIDE, k);
    const expression rate = w->jumps ? switches_rate(s, w->surface[SURFACE_VALUE]) : ZERO;
    const expression a = graph_replace(g, rate, side, ZERO), b = derive(g, rate, side);
    bool slides = b != ZERO;
    for (int i = 0; slides && i < s->dimension; i++)
        slides = derive(g, derive(g, s->rates[i], side), side) == ZERO &&
                 !derive_misses(g, s->rates[i], side);
    if (!slides)
        return side;
    const expression reserve =
        graph_subtract(g, graph_call(g, FUNCTION_ABS, b), graph_call(g, FUNCTION_ABS, a));
    w->surface[SURFACE_SLIDES] = ONE;
    switches_guard_hold(g, w, k, reserve);
    for (int other = 0; other < list->count; other++)
        list->coupled = list->coupled || (other != k && list->at[other].jumps &&
                                          derive(g, rate, graph_leaf(g, OP_SIDE, other)) != ZERO);
    return graph_subtract(g, side, switches_held_quotient(g, k, a, b));
}

static void note_dependence(const graph *g, switch_list *list, int k) {
    expression *order = graph_schedule(g, &list->at[k].surface[SURFACE_VALUE], 1);
    for (const expression *e = order; e && *e != NO_NODE; e++) {
        const node *n = &g->nodes[*e];
        list->nested =
            list->nested || (n->op == OP_SIDE && list->at[n->index % MAX_SWITCHES].jumps);
        list->rounds_state =
            list->rounds_state || (graph_is_call(g, *e, FUNCTION_ROUND) && n->uses & USES_STATE);
    }
    free(order);
}

/* The sign of e if the rates jump on it, and else NO_NODE. It is 0 while the orbit slides there,
 * where e itself is only rounding. The index beyond MAX_SWITCHES keeps it from being blended. */
static expression plain_side_of(const rewriting *r, expression e) {
    graph *g = &r->system->graph;
    for (int k = r->system->event_count; k < r->of_the_rates; k++) {
        bool flipped = false;
        if (graph_core_of(g, r->list->at[k].surface[SURFACE_VALUE], &flipped) ==
            graph_core_of(g, e, &flipped)) {
            const expression side = graph_leaf(g, OP_SIDE, MAX_SWITCHES + k);
            return flipped ? graph_negate(g, side) : side;
        }
    }
    return NO_NODE;
}

/* The same as side_for_jump, within a measure. A comparison holds at equality. */
static expression side_for_measure(void *user, expression old, expression e) {
    const rewriting *r = user;
    graph *g = &r->system->graph;
    const expression u = g->nodes[e].operand[0];
    const bool compares = graph_is_call(g, e, FUNCTION_SIGN) && graph_is_call(g, u, FUNCTION_NUDGE);
    const expression side = compares ? plain_side_of(r, u) : NO_NODE;
    return side == NO_NODE
               ? side_for_jump(user, old, e)
               : graph_add(g, side, graph_subtract(g, ONE, graph_multiply(g, side, side)));
}

static void rewrite_measures(rewriting *r) {
    ode_system *s = r->system;
    expression *margins = s->statistics.of[OF_COUNT];
    graph_rewrite(&s->graph, r->roots + s->dimension, r->root_count - (size_t)s->dimension,
                  side_for_measure, r);
    graph_rewrite(&s->graph, margins, (size_t)s->statistics.count[OF_COUNT], side_for_measure, r);
    for (int k = 0; k < s->statistics.count[OF_COUNT]; k++) {
        const expression side = plain_side_of(r, margins[k]);
        margins[k] = side == NO_NODE ? margins[k] : side;
    }
}

static expression blend_for(void *user, expression leaf) {
    const rewriting *r = user;
    const node *n = &r->system->graph.nodes[leaf];
    return n->op == OP_SIDE && n->index < MAX_SWITCHES ? r->blends[n->index] : leaf;
}

/* From the system to the roots, or back. */
static void exchange_roots(rewriting *r, bool back) {
    ode_system *s = r->system;
    expression *const lists[] = {s->rates, s->statistics.of[OF_MEAN], s->statistics.of[OF_PEAK]};
    const int counts[] = {s->dimension, s->statistics.count[OF_MEAN], s->statistics.count[OF_PEAK]};
    r->root_count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (int k = 0; k < counts[list]; k++, r->root_count++)
            *(back ? &lists[list][k] : &r->roots[r->root_count]) =
                back ? r->roots[r->root_count] : lists[list][k];
}

bool switches_extract(ode_system *s, const condition *watched, switch_list *out, failure *why) {
    rewriting r = {.system = s, .list = out};
    expression laws[MAX_LAWS + COUNT_OF(r.roots) + MAX_OF_A_KIND];
    size_t law_count = system_laws(s, laws);
    exchange_roots(&r, false);
    for (size_t k = (size_t)s->dimension; k < r.root_count; k++)
        laws[law_count++] = r.roots[k];
    for (int k = 0; k < s->statistics.count[OF_COUNT]; k++)
        laws[law_count++] = s->statistics.of[OF_COUNT][k];
    *out = (switch_list){.count = s->event_count};
    graph_rewrite(&s->graph, r.roots, (size_t)s->dimension, side_for_jump, &r);
    r.of_the_rates = out->count;
    rewrite_measures(&r);
    for (int k = 0; k < s->event_count; k++) {
        condition *when = &s->events[k].when;
        graph_rewrite(&s->graph, when->comparisons, (size_t)when->count, side_for_jump, &r);
        graph_rewrite(&s->graph, &when->margin, 1, side_for_jump, &r);
        out->at[k].surface[SURFACE_VALUE] = when->margin;
    }
    if (!replace_kinks(&r))
        return NO_MEMORY(why);
    exchange_roots(&r, true);
    for (int k = 0; k < watched->count; k++)
        if (graph_uses(&s->graph, watched->comparisons[k], USES_STATE | USES_TIME))
            switches_side(s, out, watched->comparisons[k], MAX_SWITCHES);
    pulses_mark(s, laws, law_count, out);
    for (int k = 0; k < out->count; k++) {
        describe(s, &out->at[k], k);
        r.blends[k] = let_slide(s, out, k);
        note_dependence(&s->graph, out, k);
    }
    for (size_t k = 0; k < r.root_count; k++)
        r.roots[k] = graph_substitute(&s->graph, r.roots[k], blend_for, &r);
    exchange_roots(&r, true);
    contacts_add(s, out);
    system_differentiate(s);
    return true;
}
