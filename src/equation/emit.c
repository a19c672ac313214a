#include "equation/emit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "equation/functions.h"

enum { DIVISION_INSTRUCTIONS = 10, POWER_INSTRUCTIONS = 65 };

/* Beside so many instructions a call costs little, while thirty copies take seconds to compile. */
enum { LONGEST_INLINED = 200 };

/* Instructions in the rates: those of x'' = f - x^3, and the most that leave a core idle. */
enum { CUBIC_RATES = 2, LONGEST_SHORT_RATES = 12 };

/* The outputs of the model's functions, as instructions. */
typedef struct {
    int count; /* of rates */
    expression rates[MAX_DIM], tangents[MAX_DIM], damping[MAX_DIM];
    expression gauge[1 + MAX_DIM]; /* the trace, then the stiffness of each row */
    expression section;
} program;

static expression without_velocities(ode_system *s, expression e) {
    for (int v = 1; v < s->dimension; v += 2)
        e = graph_replace(&s->graph, e, graph_leaf(&s->graph, OP_STATE, v), ZERO);
    return e;
}

static void lower_rate(const emit_request *request, lowering *l, int i, program *p) {
    ode_system *s = request->system;
    graph *g = &s->graph;
    const int row = s->second_order ? 2 * i + 1 : i;
    p->rates[i] =
        lower(l, request->splitting ? without_velocities(s, s->rates[row]) : s->rates[row]);
    p->damping[i] = request->splitting ? lower(l, graph_negate(g, s->jacobian[row][row])) : ZERO;
    p->tangents[i] = graph_leaf(g, OP_SUM, i);
    for (int k = s->dimension - 1; k >= 0; k--)
        if (!request->splitting || k % 2 == 0)
            p->tangents[i] = graph_fma(g, lower(l, s->jacobian[row][k]),
                                       graph_leaf(g, OP_CHANGE, k), p->tangents[i]);
}

/* The sum of |J_ik J_ki| over k is a squared rate whatever the units of the variables. */
static expression row_stiffness(ode_system *s, lowering *l, int i) {
    graph *g = &s->graph;
    expression sum = ZERO;
    for (int k = 0; k < s->dimension; k++) {
        if (s->jacobian[i][k] == ZERO || s->jacobian[k][i] == ZERO)
            continue;
        const expression loop =
            graph_multiply(g, lower(l, s->jacobian[i][k]), lower(l, s->jacobian[k][i]));
        sum = graph_add(g, sum, graph_call(g, FUNCTION_ABS, loop));
    }
    return sum;
}

static void lower_all(const emit_request *request, lowering *l, program *p) {
    ode_system *s = request->system;
    p->count = s->second_order ? s->dimension / 2 : s->dimension;
    for (int i = 0; i < p->count; i++)
        lower_rate(request, l, i, p);
    p->gauge[0] = lower(l, s->trace);
    for (int i = 0; i < s->dimension; i++)
        p->gauge[1 + i] = row_stiffness(s, l, i);
    p->section = lower(l, request->section);
}

/* Names count within the function, so that the text, which keys the cache, does not depend on
 * what else the graph holds. */
static void write_node(const graph *g, expression e, const int *names, FILE *out) {
    static const char *const arrays[] = {
        [OP_STATE] = "y",     [OP_COEFFICIENT] = "c", [OP_WAVE] = "wave",
        [OP_FORCE] = "force", [OP_CHANGE] = "dy",     [OP_SUM] = "out"};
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
        fprintf(out, "%s[%d];\n", arrays[n->op], n->index);
    else if (n->op == OP_NEGATE)
        fprintf(out, "-n%d;\n", operand[0]);
    else if (n->op == OP_CALL)
        fprintf(out, "typed_%s(n%d);\n", functions[n->index].name, operand[0]);
    else if (n->op == OP_POWER)
        fprintf(out, "typed_pow(n%d, n%d);\n", operand[0], operand[1]);
    else if (n->op == OP_FMA)
        fprintf(out, "FMA(n%d, n%d, n%d);\n", operand[0], operand[1], operand[2]);
    else
        fprintf(out, "n%d %c n%d;\n", operand[0], signs[n->op], operand[1]);
}

static int node_cost(const node *n) {
    if (n->op == OP_CALL)
        return functions[n->index].instructions;
    if (n->op == OP_DIVIDE || n->op == OP_POWER)
        return n->op == OP_DIVIDE ? DIVISION_INSTRUCTIONS : POWER_INSTRUCTIONS;
    return n->op == OP_ADD || n->op == OP_MULTIPLY || n->op == OP_FMA;
}

/* Opens a function and works out its roots as root0, root1, ... Returns their cost. */
static int write_body(graph *g, const char *signature, const expression *roots, int count,
                      FILE *out) {
    expression *order = graph_schedule(g, roots, (size_t)count);
    int cost = 0, *names = calloc((size_t)g->count, sizeof *names);
    g->full = g->full || !order || !names;
    bool for_columns = false; /* whose copies share their work once they are inlined */
    for (const expression *at = order; at && *at != NO_NODE; at++) {
        cost += node_cost(&g->nodes[*at]);
        for_columns = for_columns || g->nodes[*at].op == OP_CHANGE;
    }
    fprintf(out, "%s %s {\n", cost > LONGEST_INLINED && !for_columns ? "LONG_FN" : "FN", signature);
    for (const expression *at = order; order && names && *at != NO_NODE; at++) {
        names[*at] = (int)(at - order);
        write_node(g, *at, names, out);
    }
    for (int i = 0; names && i < count; i++)
        fprintf(out, "    real root%d = n%d;\n", i, names[roots[i]]);
    free(order);
    free(names);
    return cost;
}

static int write_function(graph *g, const char *signature, const expression *roots, int count,
                          FILE *out) {
    const int cost = write_body(g, signature, roots, count, out);
    for (int i = 0; i < count; i++)
        fprintf(out, "    out[%d] = root%d;\n", i, i);
    fputs("}\n", out);
    return cost;
}

#define STATE_ARGUMENTS "const real *c, const real *force, const real *y"

static void write_functions(graph *g, const lowering *l, const program *p, int dimension,
                            emitted_model *model, FILE *out) {
    model->force_instructions =
        write_function(g, "void model_force(const real *c, const real *wave, real *out)", l->forces,
                       l->force_count, out);
    model->rate_instructions = write_function(g, "void model_rates(" STATE_ARGUMENTS ", real *out)",
                                              p->rates, p->count, out);
    model->tangent_instructions =
        write_function(g, "void model_add_tangent(" STATE_ARGUMENTS ", const real *dy, real *out)",
                       p->tangents, p->count, out);
    write_function(g, "void model_damping(const real *c, real *out)", p->damping, p->count, out);
    write_body(g, "void model_gauge(" STATE_ARGUMENTS ", real *stiffness, real *trace)", p->gauge,
               1 + dimension, out);
    fputs("    *trace = root0;\n    *stiffness = root1;\n", out);
    for (int i = 2; i <= dimension; i++)
        fprintf(out, "    *stiffness = larger(*stiffness, root%d);\n", i);
    fputs("}\n", out);
    write_body(g, "real model_section(" STATE_ARGUMENTS ")", &p->section, 1, out);
    fputs("    return root0;\n}\n", out);
}

static void write_traits(const emit_request *request, const lowering *l, const program *p, int cost,
                         FILE *out) {
    const ode_system *s = request->system;
    const int velocity = system_lone_velocity(s);
    /* Under RK4, DAMPED only keeps a larger model from the GPU's tuning for the cubic. */
    bool damped = !request->splitting && cost > CUBIC_RATES;
    for (int i = 0; i < p->count; i++)
        damped = damped || p->damping[i] != ZERO;
    fprintf(out,
            "enum { DIM = %d, COEFFICIENTS = %d, WAVES = %d, FORCES = %d, NOISY_VARIABLE = %d };\n"
            "enum { SECOND_ORDER = %d, DAMPED = %d, FLOW = %d, READS_TIME = %d };\n"
            "enum { HAS_ANGLES = %d, SECTION_WRAPS = %d };\n",
            s->dimension, l->coefficient_count, l->wave_count, l->force_count,
            velocity < 0 ? 0 : velocity, s->second_order, damped, request->flow,
            request->flow && l->uses_time, request->has_angles, request->section_wraps);
    if (cost > LONGEST_SHORT_RATES)
        fputs("#define LONG_STEPS\n", out);
}

bool emit_model(const emit_request *request, lowering *l, emitted_model *out, failure *why) {
    ode_system *s = request->system;
    program p = {0};
    size_t length = 0;
    *out = (emitted_model){0};
    if (!lower_begin(l))
        return NO_MEMORY(why);
    lower_all(request, l, &p);
    lower_end(l);
    if (s->graph.full && s->graph.count < MAX_NODES)
        return REFUSE(why,
                      "the equations and their derivatives are over the limit of %d different "
                      "expressions in the constants, or of %d in the time",
                      MAX_COEFFICIENTS, MAX_FORCES);
    out->conservative = p.gauge[0] == ZERO;
    for (int i = s->second_order; i < s->dimension; i += 1 + s->second_order)
        for (int k = 0; k < s->dimension; k++)
            out->jacobian_entries += s->jacobian[i][k] != ZERO;
    FILE *text = open_memstream(&out->header, &length);
    if (!text)
        return NO_MEMORY(why);
    write_functions(&s->graph, l, &p, s->dimension, out, text);
    write_traits(request, l, &p, out->rate_instructions, text);
    return (fclose(text) == 0 || NO_MEMORY(why)) && system_check_size(s, why);
}
