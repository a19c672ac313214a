#include "expr/logic.h"

#include <math.h>
#include <string.h>

#include "expr/functions.h"

static expression half_of(graph *g, expression a) {
    return graph_multiply(g, graph_number(g, 0.5), a);
}

static expression twice(graph *g, expression a) {
    return graph_multiply(g, graph_number(g, 2), a);
}

/* 1 or -1, and never 0. */
static expression side_of(graph *g, expression a) {
    return graph_call(g, FUNCTION_SIGN, graph_call(g, FUNCTION_NUDGE, a));
}

static expression margin_of(graph *g, expression truth) {
    return g->margins[truth] ? g->margins[truth] - 1
                             : graph_subtract(g, graph_number(g, 0.5), truth);
}

static expression with_margin(graph *g, expression truth, expression margin) {
    if (graph_uses(g, truth, USES_STATE | USES_TIME))
        g->margins[truth] = 1 + margin;
    return truth;
}

static expression logic_at_least(graph *g, expression a, expression b) {
    const expression lead = graph_subtract(g, a, b);
    return with_margin(g, half_of(g, graph_add(g, ONE, side_of(g, lead))), graph_negate(g, lead));
}

static expression logic_not(graph *g, expression a) {
    return with_margin(g, graph_subtract(g, ONE, a), graph_negate(g, margin_of(g, a)));
}

static expression logic_and(graph *g, expression a, expression b) {
    const expression both = graph_multiply(g, a, b);
    return both == a || both == b
               ? both
               : with_margin(g, both, function_most(g, margin_of(g, a), margin_of(g, b)));
}

static expression logic_equal(graph *g, expression a, expression b) {
    const expression above = logic_at_least(g, a, b);
    return logic_and(g, above, logic_at_least(g, b, a));
}

/* What is no truth already is true unless it is 0. */
static expression truth_of(graph *g, expression e) {
    return g->margins[e] ? e : logic_not(g, logic_equal(g, e, ZERO));
}

static expression call_and(graph *g, const expression *a) {
    const expression first = truth_of(g, a[0]);
    return logic_and(g, first, truth_of(g, a[1]));
}

static expression call_or(graph *g, const expression *a) {
    const expression first = logic_not(g, truth_of(g, a[0]));
    return logic_not(g, logic_and(g, first, logic_not(g, truth_of(g, a[1]))));
}

static expression branch(graph *g, expression truth, expression value) {
    return graph_multiply(g, truth, graph_shield(g, margin_of(g, truth), value));
}

/* The branch that is not taken may be undefined. */
static expression call_if(graph *g, const expression *a) {
    const expression truth = truth_of(g, a[0]);
    if (graph_is_number(g, truth))
        return truth == ZERO ? a[2] : a[1];
    const expression first = branch(g, truth, a[1]);
    return graph_add(g, first, branch(g, logic_not(g, truth), a[2]));
}

/* first + 2 round((a - first - 1/2) / 2): the floor if that has the parity of `first`, and for half
 * a unit beyond. */
static expression floor_of_parity(graph *g, expression a, double first) {
    const expression middle = half_of(g, graph_subtract(g, a, graph_number(g, first + 0.5)));
    return graph_add(g, graph_number(g, first), twice(g, graph_call(g, FUNCTION_ROUND, middle)));
}

/* With n = round(a), the triangle wave (-1)^n (a - n) is negative where the floor is odd. So one
 * switch serves all the whole numbers, and the floor is linear in its side. */
static expression logic_floor(graph *g, expression a) {
    const expression whole = graph_call(g, FUNCTION_ROUND, a);
    const expression rest =
        graph_subtract(g, whole, twice(g, graph_call(g, FUNCTION_ROUND, half_of(g, whole))));
    const expression slope = graph_subtract(g, ONE, twice(g, graph_multiply(g, rest, rest)));
    const expression wave =
        graph_multiply(g, slope, graph_call(g, FUNCTION_NUDGE, graph_subtract(g, a, whole)));
    const expression odd = half_of(g, graph_subtract(g, ONE, graph_call(g, FUNCTION_SIGN, wave)));
    const expression even = floor_of_parity(g, a, 0);
    return graph_add(g, even,
                     graph_multiply(g, odd, graph_subtract(g, floor_of_parity(g, a, 1), even)));
}

static expression logic_mod(graph *g, expression a, expression b) {
    return graph_subtract(g, a, graph_multiply(g, b, logic_floor(g, graph_divide(g, a, b))));
}

/* s angle(s y, x), with s the sign of y. */
static expression logic_atan2(graph *g, expression y, expression x) {
    const expression side = side_of(g, y);
    return graph_multiply(g, side, graph_angle(g, graph_multiply(g, side, y), x));
}

#define CALL(name, formula)                                                                        \
    static expression call_##name(graph *g, const expression *a) {                                 \
        return formula;                                                                            \
    }
CALL(at_least, logic_at_least(g, a[0], a[1]))
CALL(at_most, logic_at_least(g, a[1], a[0]))
CALL(below, logic_not(g, call_at_least(g, a)))
CALL(above, logic_not(g, call_at_most(g, a)))
CALL(equal, logic_equal(g, a[0], a[1]))
CALL(unequal, logic_not(g, call_equal(g, a)))
CALL(heav, logic_at_least(g, a[0], ZERO))
CALL(floor, logic_floor(g, a[0]))
CALL(mod, logic_mod(g, a[0], a[1]))
CALL(atan2, logic_atan2(g, a[0], a[1]))

const logic_function logic_functions[] = {
    {">=", 2, call_at_least}, {"<=", 2, call_at_most},  {"<", 2, call_below},
    {">", 2, call_above},     {"==", 2, call_equal},    {"!=", 2, call_unequal},
    {"and", 2, call_and},     {"or", 2, call_or},       {"if", 3, call_if},
    {"heav", 1, call_heav},   {"floor", 1, call_floor}, {"mod", 2, call_mod},
    {"atan2", 2, call_atan2}, {NULL, 0, NULL}};

const logic_function *logic_find(const char *name) {
    const logic_function *f = logic_functions;
    while (f->name && strcmp(f->name, name) != 0)
        f++;
    return f->name ? f : NULL;
}

double logic_evaluate(const logic_function *f, const double *arguments) {
    graph g;
    expression numbers[MOST_ARGUMENTS] = {0};
    const bool ready = graph_create(&g);
    for (int i = 0; ready && i < f->count; i++)
        numbers[i] = graph_number(&g, arguments[i]);
    const double result = ready ? g.nodes[f->build(&g, numbers)].number : NAN;
    graph_free(&g);
    return result;
}
