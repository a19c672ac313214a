#include "expr/derive.h"

#include <math.h>
#include <stdlib.h>

#include "expr/functions.h"

static expression one_plus(graph *g, double sign, expression a) {
    const expression square = graph_power(g, a, graph_number(g, 2));
    return graph_add(g, ONE, graph_multiply(g, graph_number(g, sign), square));
}

static bool is_step(int function) {
    return function == FUNCTION_SIGN || function == FUNCTION_GATE || function == FUNCTION_ROUND;
}

/* f'(a), where `call` is f(a). */
static expression outer_slope(graph *g, expression call) {
    const expression a = g->nodes[call].operand[0];
    const int function = g->nodes[call].index;
    switch (function) {
    case FUNCTION_SIN:
        return graph_call(g, FUNCTION_COS, a);
    case FUNCTION_COS:
        return graph_negate(g, graph_call(g, FUNCTION_SIN, a));
    case FUNCTION_TAN:
        return one_plus(g, 1, call);
    case FUNCTION_ASIN:
    case FUNCTION_ACOS:
        return graph_divide(g, graph_number(g, function == FUNCTION_ASIN ? 1 : -1),
                            graph_call(g, FUNCTION_SQRT, one_plus(g, -1, a)));
    case FUNCTION_ATAN:
        return graph_divide(g, ONE, one_plus(g, 1, a));
    case FUNCTION_SINH:
        return graph_call(g, FUNCTION_COSH, a);
    case FUNCTION_COSH:
        return graph_call(g, FUNCTION_SINH, a);
    case FUNCTION_TANH:
        return one_plus(g, -1, call);
    case FUNCTION_EXP:
        return call;
    case FUNCTION_LOG:
        return graph_divide(g, ONE, a);
    case FUNCTION_LOG10:
        return graph_divide(g, graph_number(g, M_LOG10E), a);
    case FUNCTION_ERF:
        return graph_multiply(
            g, graph_number(g, M_2_SQRTPI),
            graph_call(g, FUNCTION_EXP, graph_negate(g, graph_multiply(g, a, a))));
    case FUNCTION_SQRT:
        return graph_divide(g, graph_number(g, 0.5), call);
    case FUNCTION_ABS:
        return graph_call(g, FUNCTION_SIGN, a);
    default:
        return is_step(function) ? ZERO : ONE;
    }
}

/* The partial derivative of a node by its operand i. */
static expression partial(graph *g, expression e, int i) {
    const expression *operand = g->nodes[e].operand;
    switch (g->nodes[e].op) {
    case OP_NEGATE:
        return graph_number(g, -1);
    case OP_CALL:
        return outer_slope(g, e);
    case OP_MULTIPLY:
        return operand[1 - i];
    case OP_DIVIDE:
        return graph_divide(g, i == 0 ? ONE : graph_negate(g, e), operand[1]);
    case OP_ANGLE: {
        const expression first = graph_multiply(g, operand[0], operand[0]);
        const expression square = graph_add(g, first, graph_multiply(g, operand[1], operand[1]));
        return graph_shield(
            g, ZERO, graph_divide(g, i == 0 ? operand[1] : graph_negate(g, operand[0]), square));
    }
    case OP_POWER:
        if (i == 1)
            return graph_multiply(g, e, graph_call(g, FUNCTION_LOG, operand[0]));
        return graph_multiply(g, operand[1],
                              graph_power(g, operand[0], graph_subtract(g, operand[1], ONE)));
    default:
        return ONE;
    }
}

/* A root is infinitely steep at 0, but does not move while min or max holds its argument there. */
static expression chain(graph *g, expression e, expression outer, expression inner) {
    const node n = g->nodes[e];
    const bool is_root = graph_is_call(g, e, FUNCTION_SQRT) ||
                         (n.op == OP_POWER && !(graph_is_number(g, n.operand[1]) &&
                                                g->nodes[n.operand[1]].number >= 1));
    const expression product = graph_multiply(g, outer, inner);
    if (!is_root || !graph_calls(g, n.operand, 1, FUNCTION_GATE, 0))
        return product;
    return graph_shield(g, graph_negate(g, graph_multiply(g, inner, inner)), product);
}

expression derive(graph *g, expression e, expression leaf) {
    expression *order = graph_schedule(g, &e, 1), *slope = calloc((size_t)e + 1, sizeof *slope);
    g->full = g->full || !order || !slope;
    for (const expression *at = order; order && slope && *at != NO_NODE; at++) {
        const expression *operand = g->nodes[*at].operand;
        slope[*at] = *at == leaf ? ONE : ZERO;
        if (g->nodes[*at].op == OP_SHIELD) {
            slope[*at] = graph_shield(g, operand[0], slope[operand[1]]);
            continue;
        }
        for (int i = 0; i < 2 && operand[i] != NO_NODE; i++) {
            const expression outer = slope[operand[i]] == ZERO ? ZERO : partial(g, *at, i);
            if (outer != ZERO)
                slope[*at] = graph_add(g, slope[*at], chain(g, *at, outer, slope[operand[i]]));
        }
    }
    const expression result = slope ? slope[e] : ZERO;
    free(order);
    free(slope);
    return result;
}

bool derive_misses(graph *g, expression e, expression leaf) {
    expression *order = graph_schedule(g, &e, 1);
    bool *holds = calloc((size_t)e + 1, sizeof *holds), missed = false;
    g->full = g->full || !order || !holds;
    for (const expression *at = order; order && holds && *at != NO_NODE; at++) {
        const node *n = &g->nodes[*at];
        holds[*at] = *at == leaf;
        for (int i = 0; i < 2 && n->operand[i] != NO_NODE; i++)
            holds[*at] = holds[*at] || holds[n->operand[i]];
        missed = missed || (holds[*at] && n->op == OP_CALL && is_step(n->index));
    }
    free(order);
    free(holds);
    return missed;
}
