#include "expr/emit.h"

#include <math.h>
#include <stdlib.h>

#include "expr/functions.h"
#include "kernels/job.h"

enum { DIVISION_INSTRUCTIONS = 10, POWER_INSTRUCTIONS = 65 };

/* Beside so many instructions a call costs little, while thirty copies take seconds to compile. A
 * function with more calls the dear functions, and has no copies of them. */
enum { LONGEST_INLINED = 200, LONGEST_SHARED = 2000, DEAR = 20 };

/* Names count within the function, so that the text, which keys the cache, does not depend on
 * what else the graph holds. */
static void write_node(const graph *g, expression e, const int *names, bool calls, FILE *out) {
    static const char *const arrays[] = {
        [OP_STATE] = "y",       [OP_NOISE] = "draw", [OP_MOMENT] = "moment",
        [OP_COEFFICIENT] = "c", [OP_WAVE] = "wave",  [OP_FORCE] = "force",
        [OP_CHANGE] = "dy",     [OP_SUM] = "out",    [OP_SIDE] = "(c + FIRST_SIDE)"};
    static const char signs[] = {[OP_ADD] = '+', [OP_MULTIPLY] = '*', [OP_DIVIDE] = '/'};
    const node *n = &g->nodes[e];
    int operand[3] = {0};
    for (int i = 0; i < 3 && n->operand[i] != NO_NODE; i++)
        operand[i] = names[n->operand[i]];
    fprintf(out, "    real n%d = ", names[e]);
    if (n->op == OP_NUMBER && isfinite(n->number))
        fprintf(out, "splat(%a);\n", n->number);
    else if (n->op == OP_NUMBER)
        fputs("not_a_number();\n", out);
    else if (n->op < OP_NEGATE)
        fprintf(out, "%s[%d];\n", arrays[n->op],
                n->op == OP_SIDE ? n->index % MAX_SWITCHES : n->index);
    else if (n->op == OP_NEGATE)
        fprintf(out, "-n%d;\n", operand[0]);
    else if (n->op == OP_CALL)
        fprintf(out, "%s_%s(n%d);\n",
                calls && functions[n->index].instructions >= DEAR ? "called" : "typed",
                functions[n->index].name, operand[0]);
    else if (n->op == OP_POWER)
        fprintf(out, "%s_pow(n%d, n%d);\n", calls ? "called" : "typed", operand[0], operand[1]);
    else if (n->op == OP_SHIELD || n->op == OP_ANGLE)
        fprintf(out, "typed_%s(n%d, n%d);\n", n->op == OP_SHIELD ? "shield" : "angle", operand[0],
                operand[1]);
    else if (n->op == OP_FMA)
        fprintf(out, "FMA(n%d, n%d, n%d);\n", operand[0], operand[1], operand[2]);
    else
        fprintf(out, "n%d %c n%d;\n", operand[0], signs[n->op], operand[1]);
}

static int node_cost(const node *n) {
    if (n->op == OP_CALL)
        return functions[n->index].instructions;
    if (n->op == OP_DIVIDE || n->op == OP_POWER || n->op == OP_ANGLE)
        return n->op == OP_DIVIDE ? DIVISION_INSTRUCTIONS : POWER_INSTRUCTIONS;
    return n->op == OP_ADD || n->op == OP_MULTIPLY || n->op == OP_SHIELD || n->op == OP_FMA;
}

int emit_body(graph *g, const char *signature, const expression *roots, int count, FILE *out) {
    expression *order = graph_schedule(g, roots, (size_t)count);
    int cost = 0, *names = calloc((size_t)g->count, sizeof *names);
    g->full = g->full || !order || !names;
    bool for_columns = false; /* whose copies share their work once they are inlined */
    for (const expression *at = order; at && *at != NO_NODE; at++) {
        cost += node_cost(&g->nodes[*at]);
        for_columns = for_columns || g->nodes[*at].op == OP_CHANGE;
    }
    fprintf(out, "%s %s {\n",
            cost > (for_columns ? LONGEST_SHARED : LONGEST_INLINED) ? "LONG_FN" : "FN", signature);
    for (const expression *at = order; order && names && *at != NO_NODE; at++) {
        names[*at] = (int)(at - order);
        write_node(g, *at, names, cost > LONGEST_INLINED, out);
    }
    for (int i = 0; names && i < count; i++)
        fprintf(out, "    real root%d = n%d;\n", i, names[roots[i]]);
    free(order);
    free(names);
    return cost;
}

int emit_function(graph *g, const char *signature, const expression *roots, int count, FILE *out) {
    const int cost = emit_body(g, signature, roots, count, out);
    for (int i = 0; i < count; i++)
        fprintf(out, "    out[%d] = root%d;\n", i, i);
    fputs("}\n", out);
    return cost;
}
