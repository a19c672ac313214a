#include "expr/graph.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "expr/functions.h"

enum { TABLE_SIZE = 2 * MAX_NODES, LARGEST_SMALL_POWER = 1024 };

static uint64_t bits_in(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static bool same_node(const node *a, const node *b) {
    return a->op == b->op && a->index == b->index && bits_in(a->number) == bits_in(b->number) &&
           memcmp(a->operand, b->operand, sizeof a->operand) == 0;
}

static bool is_untangled(const graph *g, node *n) {
    const bool adds = n->op == OP_ADD || n->op == OP_NEGATE;
    const bool multiplies = n->op == OP_MULTIPLY || n->op == OP_DIVIDE || n->op == OP_NEGATE;
    n->terms = !adds, n->factors = !multiplies, n->nesting = 0;
    for (int i = 0; i < 3 && n->operand[i] != NO_NODE; i++) {
        const node *part = &g->nodes[n->operand[i]];
        const int nesting = part->nesting + (part->op != n->op || n->op == OP_CALL);
        n->terms += adds ? part->terms : 0;
        n->factors += !multiplies ? 0 : n->op == OP_DIVIDE && i == 1 ? 1 : part->factors;
        n->nesting = nesting > n->nesting ? nesting : n->nesting;
    }
    return n->terms <= MAX_CHAIN && n->factors <= MAX_CHAIN && n->nesting <= MAX_NESTING;
}

/* The table holds 1 + the node, so that it starts out empty. */
static expression intern(graph *g, node n) {
    uint64_t hash = bits_in(n.number) ^ (uint64_t)n.op << 20 ^ (uint64_t)n.index;
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ hash >> 29 ^ (uint32_t)n.operand[i]) * 0x9e3779b97f4a7c15;
        n.uses |= n.operand[i] == NO_NODE ? 0 : g->nodes[n.operand[i]].uses;
    }
    size_t slot = (hash >> 32) % TABLE_SIZE;
    for (; g->table[slot]; slot = (slot + 1) % TABLE_SIZE)
        if (same_node(&g->nodes[g->table[slot] - 1], &n))
            return g->table[slot] - 1;
    g->tangled = g->tangled || !is_untangled(g, &n);
    g->full = g->full || g->tangled || g->count == MAX_NODES;
    if (g->full)
        return ZERO;
    g->nodes[g->count] = n;
    g->table[slot] = ++g->count;
    return g->count - 1;
}

/* At its full size: memory that is never touched costs nothing, and nodes that never move can be
 * pointed to. */
bool graph_create(graph *g) {
    *g = (graph){.nodes = calloc(MAX_NODES, sizeof(node)),
                 .table = calloc(TABLE_SIZE, sizeof(expression)),
                 .margins = calloc(MAX_NODES, sizeof(expression))};
    return g->nodes && g->table && g->margins && graph_number(g, 0) == ZERO &&
           graph_number(g, 1) == ONE;
}

void graph_free(graph *g) {
    free(g->nodes);
    free(g->table);
    free(g->margins);
    *g = (graph){0};
}

expression graph_number(graph *g, double x) {
    return intern(
        g, (node){.op = OP_NUMBER, .operand = {NO_NODE, NO_NODE, NO_NODE}, .number = x + 0.0});
}

expression graph_leaf(graph *g, operation op, int index) {
    int uses = op == OP_NOISE ? USES_STATE | USES_NOISE : USES_STATE;
    if (op == OP_PARAMETER || op == OP_COEFFICIENT || op == OP_STATISTIC)
        uses = USES_PARAMETER;
    if (op == OP_TIME || op == OP_WAVE || op == OP_FORCE)
        uses = USES_TIME;
    return intern(
        g, (node){.op = op, .index = index, .operand = {NO_NODE, NO_NODE, NO_NODE}, .uses = uses});
}

static double apply(const node *n, double a, double b, double c) {
    switch (n->op) {
    case OP_NEGATE:
        return -a;
    case OP_CALL:
        return functions[n->index].evaluate(a);
    case OP_ADD:
        return a + b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_POWER:
        return function_power(a, b);
    case OP_ANGLE:
        return function_angle(a, b);
    case OP_SHIELD:
        return function_shield(a, b);
    default:
        return fma(a, b, c);
    }
}

/* An operation on numbers alone gives a number. */
static expression operate(graph *g, node n) {
    double values[3] = {0};
    for (int i = 0; i < 3 && n.operand[i] != NO_NODE; i++) {
        if (!graph_is_number(g, n.operand[i]) || (g->literal && n.op != OP_NEGATE))
            return intern(g, n);
        values[i] = g->nodes[n.operand[i]].number;
    }
    return graph_number(g, apply(&n, values[0], values[1], values[2]));
}

static bool is_minus_one(const graph *g, expression e) {
    return graph_is_number(g, e) && g->nodes[e].number == -1;
}

expression graph_negate(graph *g, expression a) {
    if (g->nodes[a].op == OP_NEGATE)
        return g->nodes[a].operand[0];
    return operate(g, (node){.op = OP_NEGATE, .operand = {a, NO_NODE, NO_NODE}});
}

expression graph_call(graph *g, int function, expression a) {
    const int uses = functions[function].total ? 0 : CAN_FAIL;
    return operate(
        g,
        (node){.op = OP_CALL, .index = function, .operand = {a, NO_NODE, NO_NODE}, .uses = uses});
}

expression graph_add(graph *g, expression a, expression b) {
    if (a == ZERO || b == ZERO)
        return a == ZERO ? b : a;
    return operate(g, (node){.op = OP_ADD, .operand = {a, b, NO_NODE}});
}

expression graph_subtract(graph *g, expression a, expression b) {
    return graph_add(g, a, graph_negate(g, b));
}

/* The product if a factor of 0, 1 or -1 makes it exact; else NO_NODE. */
static expression exact_product(graph *g, expression a, expression b) {
    if ((a == ZERO && !graph_uses(g, b, CAN_FAIL)) || (b == ZERO && !graph_uses(g, a, CAN_FAIL)))
        return ZERO;
    if (a == ONE || b == ONE)
        return a == ONE ? b : a;
    if (is_minus_one(g, a) || is_minus_one(g, b))
        return graph_negate(g, is_minus_one(g, a) ? b : a);
    return NO_NODE;
}

expression graph_multiply(graph *g, expression a, expression b) {
    const expression exact = exact_product(g, a, b);
    return exact != NO_NODE ? exact
                            : operate(g, (node){.op = OP_MULTIPLY, .operand = {a, b, NO_NODE}});
}

expression graph_divide(graph *g, expression a, expression b) {
    if (b == ONE)
        return a;
    const int uses = graph_is_number(g, b) && b != ZERO ? 0 : CAN_FAIL;
    return operate(g, (node){.op = OP_DIVIDE, .operand = {a, b, NO_NODE}, .uses = uses});
}

static bool is_small_whole(const graph *g, expression e) {
    const double x = g->nodes[e].number;
    return graph_is_number(g, e) && x == floor(x) && fabs(x) <= LARGEST_SMALL_POWER;
}

bool graph_is_small_power(const graph *g, expression e) {
    return g->nodes[e].op == OP_POWER && is_small_whole(g, g->nodes[e].operand[1]);
}

expression graph_power(graph *g, expression a, expression b) {
    if (b == ZERO || b == ONE)
        return b == ZERO ? ONE : a;
    const int uses = is_small_whole(g, b) && g->nodes[b].number > 0 ? 0 : CAN_FAIL;
    return operate(g, (node){.op = OP_POWER, .operand = {a, b, NO_NODE}, .uses = uses});
}

expression graph_general_power(graph *g, expression a, expression b) {
    return intern(g, (node){.op = OP_POWER, .operand = {a, b, NO_NODE}, .uses = CAN_FAIL});
}

expression graph_shield(graph *g, expression margin, expression a) {
    if (!graph_uses(g, a, CAN_FAIL) && isfinite(g->nodes[a].number))
        return a;
    return operate(g, (node){.op = OP_SHIELD, .operand = {margin, a, NO_NODE}});
}

expression graph_angle(graph *g, expression y, expression x) {
    return operate(g, (node){.op = OP_ANGLE, .operand = {y, x, NO_NODE}});
}

expression graph_fma(graph *g, expression a, expression b, expression c) {
    const expression exact = exact_product(g, a, b);
    if (exact != NO_NODE)
        return graph_add(g, exact, c);
    return c == ZERO ? graph_multiply(g, a, b)
                     : operate(g, (node){.op = OP_FMA, .operand = {a, b, c}});
}

expression graph_rebuild(graph *g, const node *n, const expression *operands) {
    switch (n->op) {
    case OP_NEGATE:
        return graph_negate(g, operands[0]);
    case OP_CALL:
        return graph_call(g, n->index, operands[0]);
    case OP_ADD:
        return graph_add(g, operands[0], operands[1]);
    case OP_MULTIPLY:
        return graph_multiply(g, operands[0], operands[1]);
    case OP_DIVIDE:
        return graph_divide(g, operands[0], operands[1]);
    case OP_POWER:
        return graph_power(g, operands[0], operands[1]);
    case OP_ANGLE:
        return graph_angle(g, operands[0], operands[1]);
    case OP_SHIELD:
        return graph_shield(g, operands[0], operands[1]);
    default:
        return graph_fma(g, operands[0], operands[1], operands[2]);
    }
}

expression *graph_schedule(const graph *g, const expression *roots, size_t count) {
    expression last = 0, *order = NULL;
    for (size_t i = 0; i < count; i++)
        last = roots[i] > last ? roots[i] : last;
    order = calloc((size_t)last + 2, sizeof *order); /* first marks, then the schedule */
    if (!order)
        return NULL;
    for (size_t i = 0; i < count; i++)
        order[roots[i]] = 1;
    for (expression e = last; e >= 0; e--)
        for (int i = 0; order[e] && i < 3 && g->nodes[e].operand[i] != NO_NODE; i++)
            order[g->nodes[e].operand[i]] = 1;
    size_t length = 0;
    for (expression e = 0; e <= last; e++)
        if (order[e])
            order[length++] = e;
    order[length] = NO_NODE;
    return order;
}

bool graph_calls(const graph *g, const expression *roots, size_t count, int function, int uses) {
    expression *order = graph_schedule(g, roots, count);
    bool found = false;
    for (const expression *e = order; e && *e != NO_NODE && !found; e++)
        found = graph_is_call(g, *e, function) && (uses == 0 || graph_uses(g, *e, uses));
    free(order);
    return found;
}

expression graph_core_of(const graph *g, expression e, bool *flipped) {
    for (; g->nodes[e].op == OP_NEGATE || graph_is_call(g, e, FUNCTION_NUDGE);
         e = g->nodes[e].operand[0])
        *flipped ^= g->nodes[e].op == OP_NEGATE;
    return e;
}

void graph_rewrite(graph *g, expression *roots, size_t count, graph_rewriter *rewrite, void *user) {
    expression *order = graph_schedule(g, roots, count), last = 0;
    for (size_t i = 0; i < count; i++)
        last = roots[i] > last ? roots[i] : last;
    expression *image = calloc((size_t)last + 1, sizeof *image);
    g->full = g->full || !order || !image;
    for (const expression *at = order; order && image && *at != NO_NODE; at++) {
        const node *n = &g->nodes[*at];
        expression operands[3] = {0};
        for (int i = 0; i < 3 && n->operand[i] != NO_NODE; i++)
            operands[i] = image[n->operand[i]];
        image[*at] = rewrite(user, *at, n->op < OP_NEGATE ? *at : graph_rebuild(g, n, operands));
    }
    for (size_t i = 0; i < count; i++)
        roots[i] = image ? image[roots[i]] : ZERO;
    free(order);
    free(image);
}

typedef struct {
    const graph *graph;
    expression (*replace)(void *user, expression leaf);
    void *user;
} substitution;

static expression substitute_leaf(void *user, expression old, expression rebuilt) {
    const substitution *s = user;
    const operation op = s->graph->nodes[old].op;
    return op > OP_NUMBER && op < OP_NEGATE ? s->replace(s->user, old) : rebuilt;
}

expression graph_substitute(graph *g, expression e,
                            expression (*replace)(void *user, expression leaf), void *user) {
    graph_rewrite(g, &e, 1, substitute_leaf, &(substitution){g, replace, user});
    return e;
}

static expression swap_leaf(void *user, expression leaf) {
    const expression *pair = user;
    return leaf == pair[0] ? pair[1] : leaf;
}

expression graph_replace(graph *g, expression e, expression leaf, expression by) {
    expression pair[] = {leaf, by};
    return graph_substitute(g, e, swap_leaf, pair);
}

void graph_evaluate(const graph *g, const expression *schedule, double *values) {
    for (const expression *at = schedule; *at != NO_NODE; at++) {
        const node *n = &g->nodes[*at];
        double operands[3] = {0};
        for (int i = 0; i < 3 && n->operand[i] != NO_NODE; i++)
            operands[i] = values[n->operand[i]];
        if (n->op == OP_NUMBER)
            values[*at] = n->number;
        else if (n->op >= OP_NEGATE)
            values[*at] = apply(n, operands[0], operands[1], operands[2]);
    }
}
