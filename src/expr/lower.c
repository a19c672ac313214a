#include "expr/lower.h"

#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "expr/derive.h"
#include "expr/functions.h"

/* A sum or product is taken apart into what is `active` and the passive rest. For the equation
 * that is what holds the state, and within a force it is what holds the time. */
static int activity(const graph *g, expression e) {
    return graph_uses(g, e, USES_STATE) ? USES_STATE : g->nodes[e].uses & USES_TIME;
}

static expression instructions(lowering *l, expression e);

static expression place_in(lowering *l, operation leaf, expression *list, int *count, int room,
                           expression e) {
    int i = 0;
    while (i < *count && list[i] != e)
        i++;
    if (i == room) {
        l->graph->full = true;
        return ZERO;
    }
    list[i] = e;
    *count += i == *count;
    return graph_leaf(l->graph, leaf, i);
}

static expression fixed_value(void *user, expression leaf) {
    lowering *l = user;
    const double x = l->fixed[l->graph->nodes[leaf].index];
    return isnan(x) ? leaf : graph_number(l->graph, x);
}

static expression coefficient(lowering *l, expression e) {
    graph *g = l->graph;
    if (g->nodes[e].op == OP_NEGATE)
        return graph_negate(g, coefficient(l, g->nodes[e].operand[0]));
    g->literal = false;
    const expression folded = graph_substitute(g, e, fixed_value, l);
    g->literal = true;
    if (!graph_uses(g, e, USES_PARAMETER) || folded == ZERO ||
        (graph_is_number(g, folded) && fabs(g->nodes[folded].number) == 1))
        return folded;
    return place_in(l, OP_COEFFICIENT, l->coefficients, &l->coefficient_count, MAX_COEFFICIENTS, e);
}

/* Counting harmonics rather than waves keeps the choice apart from which weights are 0. */
static bool has_room_for(lowering *l, double harmonic) {
    int i = 0;
    while (i < l->harmonic_count && l->harmonics[i] != harmonic)
        i++;
    if (i == MAX_HARMONICS)
        return false;
    l->harmonics[i] = harmonic;
    l->harmonic_count += i == l->harmonic_count;
    return true;
}

static expression tabulated(lowering *l, wave w) {
    int i = 0;
    while (i < l->wave_count &&
           (l->waves[i].shape != w.shape || l->waves[i].harmonic != w.harmonic))
        i++;
    l->waves[i] = w;
    l->wave_count += i == l->wave_count;
    return graph_leaf(l->graph, OP_WAVE, i);
}

static expression time_itself(lowering *l) {
    graph *g = l->graph;
    return graph_fma(g, tabulated(l, (wave){WAVE_OF_PHASE, 0}),
                     graph_leaf(g, OP_COEFFICIENT, COEF_PERIOD),
                     l->omega == NO_NODE ? graph_leaf(g, OP_COEFFICIENT, COEF_ORIGIN) : ZERO);
}

/* sin or cos of (k omega t + offset) for a number k, from the waves of harmonic k; or NO_NODE. */
static expression from_waves(lowering *l, const node *call) {
    graph *g = l->graph;
    const expression angle = call->operand[0], t = graph_leaf(g, OP_TIME, 0);
    if (l->omega == NO_NODE || (call->index != FUNCTION_SIN && call->index != FUNCTION_COS))
        return NO_NODE;
    g->literal = false;
    const expression rate = derive(g, angle, t), k = derive(g, rate, l->omega);
    const bool harmonic = graph_is_number(g, k) && graph_replace(g, rate, l->omega, ZERO) == ZERO;
    g->literal = true;
    if (!harmonic || derive_misses(g, angle, t))
        return NO_NODE;
    const expression offset = graph_replace(g, angle, t, ZERO);
    const expression sine = graph_call(g, FUNCTION_SIN, offset);
    const expression cosine = graph_call(g, FUNCTION_COS, offset);
    const expression weights[] = {call->index == FUNCTION_SIN ? cosine : graph_negate(g, sine),
                                  call->index == FUNCTION_SIN ? sine : cosine};
    if (!has_room_for(l, g->nodes[k].number))
        return NO_NODE;
    expression sum = ZERO;
    for (int i = 1; i >= 0; i--) {
        const expression weight = coefficient(l, weights[i]);
        const wave w = {i == 0 ? WAVE_OF_SINE : WAVE_OF_COSINE, g->nodes[k].number};
        sum = weight == ZERO ? sum : graph_fma(g, weight, tabulated(l, w), sum);
    }
    return sum;
}

static expression whole_power(graph *g, expression base, int exponent) {
    if (exponent <= 1)
        return exponent == 0 ? ONE : base;
    const expression half = whole_power(g, base, exponent / 2);
    return graph_multiply(g, graph_multiply(g, half, half), exponent % 2 ? base : ONE);
}

/* An operand of something whose activity is `active`. */
static expression operand_of(lowering *l, int active, expression e) {
    return active == USES_STATE ? lower(l, e) : instructions(l, e);
}

/* The product passive x rest x last, of which `last` is kept apart for an FMA. */
typedef struct {
    int active;
    expression passive;    /* as mathematics */
    expression rest, last; /* as instructions */
} product;

static void add_factor(lowering *l, product *p, expression factor) {
    p->rest = graph_multiply(l->graph, p->rest, p->last);
    p->last = factor;
}

static void gather_factors(lowering *l, product *p, expression e) {
    graph *g = l->graph;
    const node *n = &g->nodes[e];
    if (activity(g, e) != p->active) {
        p->passive = graph_multiply(g, p->passive, e);
    } else if (n->op == OP_NEGATE) {
        p->passive = graph_negate(g, p->passive);
        gather_factors(l, p, n->operand[0]);
    } else if (n->op == OP_MULTIPLY) {
        gather_factors(l, p, n->operand[0]);
        gather_factors(l, p, n->operand[1]);
    } else if (n->op == OP_DIVIDE && activity(g, n->operand[1]) != p->active) {
        p->passive = graph_divide(g, p->passive, n->operand[1]);
        gather_factors(l, p, n->operand[0]);
    } else if (graph_is_small_power(g, e) && g->nodes[n->operand[1]].number > 0) {
        /* x^3 ends with x, so that its square can serve the derivative too. */
        const expression base = instructions(l, n->operand[0]);
        const int exponent = (int)g->nodes[n->operand[1]].number;
        add_factor(l, p, whole_power(g, base, exponent - exponent % 2));
        if (exponent % 2)
            add_factor(l, p, base);
    } else {
        add_factor(l, p, instructions(l, e));
    }
}

static expression add_product(lowering *l, int active, expression e, bool negative,
                              expression sum) {
    product p = {active, graph_number(l->graph, negative ? -1 : 1), ONE, ONE};
    gather_factors(l, &p, e);
    return graph_fma(l->graph, graph_multiply(l->graph, operand_of(l, active, p.passive), p.rest),
                     p.last, sum);
}

/* Adds the sum's passive terms as mathematics, or else its active ones as instructions. */
static expression add_terms(lowering *l, int active, bool passive, expression e, bool negative,
                            expression sum) {
    graph *g = l->graph;
    const node *n = &g->nodes[e];
    if (activity(g, e) != active)
        return passive ? graph_add(g, sum, negative ? graph_negate(g, e) : e) : sum;
    if (n->op == OP_NEGATE)
        return add_terms(l, active, passive, n->operand[0], !negative, sum);
    if (n->op != OP_ADD)
        return passive ? sum : add_product(l, active, e, negative, sum);
    sum = add_terms(l, active, passive, n->operand[0], negative, sum);
    return add_terms(l, active, passive, n->operand[1], negative, sum);
}

static expression translate(lowering *l, expression e) {
    graph *g = l->graph;
    const node *n = &g->nodes[e];
    const int active = activity(g, e);
    if (!active)
        return coefficient(l, e);
    if (n->op < OP_NEGATE)
        return n->op == OP_TIME ? time_itself(l) : e;
    const bool small_power = graph_is_small_power(g, e);
    const int exponent = small_power ? (int)g->nodes[n->operand[1]].number : 0;
    if (exponent < 0)
        return graph_divide(g, ONE, whole_power(g, instructions(l, n->operand[0]), -exponent));
    if (n->op == OP_NEGATE || n->op == OP_ADD || n->op == OP_MULTIPLY || small_power ||
        (n->op == OP_DIVIDE && activity(g, n->operand[1]) != active)) {
        const expression passive = add_terms(l, active, true, e, false, ZERO);
        return add_terms(l, active, false, e, false, operand_of(l, active, passive));
    }
    const expression waves = n->op == OP_CALL && active == USES_TIME ? from_waves(l, n) : NO_NODE;
    expression operands[3] = {ZERO, ZERO, ZERO};
    for (int i = 0; waves == NO_NODE && i < 2 && n->operand[i] != NO_NODE; i++)
        operands[i] = operand_of(l, active, n->operand[i]);
    if (n->op == OP_POWER) /* even a fixed exponent of 1 has the rounding of a swept one */
        return graph_general_power(g, operands[0], operands[1]);
    return waves != NO_NODE ? waves : graph_rebuild(g, n, operands);
}

static expression instructions(lowering *l, expression e) {
    if (!l->known[e] && !l->graph->full)
        l->known[e] = 1 + translate(l, e);
    return l->graph->full ? ZERO : l->known[e] - 1;
}

expression lower(lowering *l, expression e) {
    const expression code = instructions(l, e);
    if (activity(l->graph, e) != USES_TIME || !graph_uses(l->graph, code, USES_TIME))
        return code;
    return place_in(l, OP_FORCE, l->forces, &l->force_count, MAX_FORCES, code);
}

bool lower_begin(lowering *l) {
    graph *g = l->graph;
    if (l->uses_time) {
        /* A flow's kernels fill both in themselves. */
        l->coefficients[COEF_ORIGIN] = ZERO;
        l->coefficients[COEF_PERIOD] =
            l->omega == NO_NODE ? ZERO : graph_divide(g, graph_number(g, FULL_TURN), l->omega);
        l->coefficient_count = TIME_COEFFICIENTS;
    }
    /* What a coefficient of 0 leaves of cos(1 + a x) must round as it does where a is swept. */
    g->literal = true;
    l->known = calloc(MAX_NODES, sizeof *l->known);
    return l->known != NULL;
}

void lower_end(lowering *l) {
    l->graph->literal = false;
    free(l->known);
    l->known = NULL;
}
