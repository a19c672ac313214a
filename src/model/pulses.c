/* A narrow pulse is a steep function of a tame one, u(t), as exp(-u) is of (t - 5)^2 / w^2. It lies
 * where u turns or passes through 0. A step that ends there cannot miss it, and its error then has
 * the pulse resolved. */
#include <math.h>
#include <stdlib.h>

#include "expr/derive.h"
#include "expr/functions.h"
#include "model/switches.h"

enum { TAMEST_POWER = 4 };

static bool is_of_time_alone(const graph *g, expression e) {
    return graph_uses(g, e, USES_TIME) && !graph_uses(g, e, USES_STATE);
}

/* A floor's zigzag counts as one. */
static bool is_wave(const graph *g, expression e) {
    return graph_is_call(g, e, FUNCTION_SIN) || graph_is_call(g, e, FUNCTION_COS) ||
           graph_is_call(g, e, FUNCTION_ROUND);
}

static expression phase_of(graph *g, expression wave) {
    const expression a = g->nodes[wave].operand[0];
    return graph_is_call(g, wave, FUNCTION_ROUND) ? graph_multiply(g, graph_number(g, M_PI), a) : a;
}

static bool is_step(const graph *g, expression e) {
    return graph_is_call(g, e, FUNCTION_SIGN) || graph_is_call(g, e, FUNCTION_GATE) ||
           graph_is_call(g, e, FUNCTION_ABS) || graph_is_call(g, e, FUNCTION_NUDGE);
}

/* The u that the node may be a steep function of, or NO_NODE. */
static expression steep_in(const graph *g, expression e) {
    const node *n = &g->nodes[e];
    if (n->op == OP_POWER && graph_is_small_power(g, e) &&
        fabs(g->nodes[n->operand[1]].number - TAMEST_POWER / 2.0) <= TAMEST_POWER / 2.0)
        return NO_NODE;
    if (n->op == OP_POWER)
        return n->operand[!graph_uses(g, n->operand[0], USES_TIME)];
    if (n->op == OP_DIVIDE)
        return n->operand[1];
    return n->op == OP_CALL && !is_wave(g, e) ? n->operand[0] : NO_NODE;
}

static bool has_edge_at_zero(const graph *g, expression e) {
    static const int steep[] = {FUNCTION_EXP, FUNCTION_TANH, FUNCTION_COSH, FUNCTION_ATAN};
    for (size_t i = 0; i < COUNT_OF(steep); i++)
        if (graph_is_call(g, e, steep[i]))
            return true;
    return false;
}

/* A square, times constants. */
static bool keeps_its_sign(const graph *g, expression e) {
    const node *n = &g->nodes[e];
    if (!graph_uses(g, e, USES_TIME))
        return true;
    if (n->op == OP_NEGATE)
        return keeps_its_sign(g, n->operand[0]);
    if (n->op == OP_POWER)
        return graph_is_small_power(g, e) && fmod(g->nodes[n->operand[1]].number, 2) == 0;
    return (n->op == OP_MULTIPLY || n->op == OP_DIVIDE) &&
           (n->operand[0] == n->operand[1] ||
            (keeps_its_sign(g, n->operand[0]) && keeps_its_sign(g, n->operand[1])));
}

/* `tame` holds for the nodes that have nothing steep in them, whose slopes cannot overflow. */
static void mark_turns(ode_system *s, switch_list *list, expression u, const bool *tame) {
    graph *g = &s->graph;
    const expression slope = tame[u] ? derive(g, u, graph_leaf(g, OP_TIME, 0)) : ZERO;
    if (graph_uses(g, slope, USES_TIME))
        switches_side(s, list, slope, MAX_SWITCHES);
}

static void mark_node(ode_system *s, switch_list *list, expression e, bool *tame) {
    graph *g = &s->graph;
    const expression u = steep_in(g, e), *operand = g->nodes[e].operand;
    const bool steep = u != NO_NODE && is_of_time_alone(g, u);
    tame[e] = !steep || is_step(g, e);
    for (int i = 0; i < 3 && operand[i] != NO_NODE; i++)
        tame[e] = tame[e] && tame[operand[i]];
    if (is_wave(g, e) && is_of_time_alone(g, e)) {
        const expression rate = derive(g, phase_of(g, e), graph_leaf(g, OP_TIME, 0));
        list->pace = function_most(g, list->pace, graph_call(g, FUNCTION_ABS, rate));
    }
    if (steep)
        mark_turns(s, list, u, tame);
    if (steep && tame[u] && has_edge_at_zero(g, e) && !keeps_its_sign(g, u))
        switches_side(s, list, u, MAX_SWITCHES);
}

/* The comparisons that `and` or `or` join may hold together only for a moment, so each is a switch.
 */
static void mark_condition(ode_system *s, switch_list *list, const condition *when,
                           const bool *tame) {
    for (int k = 0; k < when->count; k++) {
        if (is_of_time_alone(&s->graph, when->comparisons[k]))
            mark_turns(s, list, when->comparisons[k], tame);
        if (when->count > 1 && graph_uses(&s->graph, when->comparisons[k], USES_STATE | USES_TIME))
            switches_side(s, list, when->comparisons[k], MAX_SWITCHES);
    }
}

/* The rates need not feel a wave of the state that is in a surface. Its phase has a speed, and
 * where that is passing through 0, the root of its acceleration stands in. */
static void pace_surfaces(ode_system *s, switch_list *list) {
    graph *g = &s->graph;
    expression surfaces[MAX_SWITCHES];
    for (int k = 0; k < list->count; k++)
        surfaces[k] = list->at[k].surface[SURFACE_VALUE];
    expression *order = graph_schedule(g, surfaces, (size_t)list->count);
    g->full = g->full || !order;
    for (const expression *e = order; order && *e != NO_NODE; e++) {
        if (!is_wave(g, *e) || !graph_uses(g, *e, USES_STATE))
            continue;
        const expression speed = switches_rate(s, phase_of(g, *e));
        const expression gain = graph_call(g, FUNCTION_ABS, switches_rate(s, speed));
        list->pace = function_most(g, list->pace, graph_call(g, FUNCTION_ABS, speed));
        list->pace = function_most(g, list->pace, graph_call(g, FUNCTION_SQRT, gain));
    }
    free(order);
}

bool pulses_occur(graph *g, const expression *order) {
    int edges = 0;
    for (const expression *e = order; *e != NO_NODE; e++) {
        const expression u = steep_in(g, *e);
        if (u == NO_NODE || !is_of_time_alone(g, u) || graph_is_call(g, *e, FUNCTION_ABS) ||
            graph_is_call(g, *e, FUNCTION_GATE))
            continue;
        edges += graph_is_call(g, *e, FUNCTION_SIGN) || graph_is_call(g, *e, FUNCTION_TANH) ||
                 graph_is_call(g, *e, FUNCTION_ATAN);
        if (edges > 1 || graph_is_call(g, *e, FUNCTION_COSH) ||
            graph_uses(g, derive(g, u, graph_leaf(g, OP_TIME, 0)), USES_TIME))
            return true;
    }
    return false;
}

void pulses_mark(ode_system *s, const expression *laws, size_t count, switch_list *list) {
    graph *g = &s->graph;
    expression *order = graph_schedule(g, laws, count);
    bool *tame = calloc((size_t)g->count, sizeof *tame);
    g->full = g->full || !order || !tame;
    for (const expression *e = order; order && tame && *e != NO_NODE; e++)
        mark_node(s, list, *e, tame);
    for (const event *e = s->events; order && tame && e < s->events + s->event_count; e++)
        mark_condition(s, list, &e->when, tame);
    pace_surfaces(s, list);
    free(order);
    free(tame);
}
