/* Over a time r^2, with a standard normal z, dy = g(y) dW (Ito) is advanced by
 *
 *     r (g z + (g+ + g- - 2 g) z / 4 + (g+ - g-) (z^2 - 1) / 4),     g+- = g(y +- r g)
 *
 * which is Platen's explicit scheme of weak order 2, without a drift. */
#include "model/noise.h"

#include <stdlib.h>

#include "expr/derive.h"
#include "expr/emit.h"
#include "expr/functions.h"

#define RATE_WEIGHT 2 /* of g' g', as the kicks are of a lower order than the steps */

typedef struct {
    graph *graph;
    const expression *amplitudes;
    expression reach;
} probe;

static expression move_along(void *user, expression leaf) {
    const probe *p = user;
    const node n = p->graph->nodes[leaf];
    return n.op != OP_STATE || p->amplitudes[n.index] == ZERO
               ? leaf
               : graph_add(p->graph, leaf,
                           graph_multiply(p->graph, p->reach, p->amplitudes[n.index]));
}

/* 0 where it is not finite, as next to the edge of a root's domain. */
static expression if_finite(graph *g, expression e) {
    return graph_shield(g, ZERO, e);
}

static expression kick_of(graph *g, const expression *amplitudes, int i) {
    const expression z = graph_leaf(g, OP_NOISE, DRAW_NORMAL),
                     r = graph_leaf(g, OP_NOISE, DRAW_ROOT);
    const expression own = amplitudes[i];
    const expression ahead = graph_substitute(g, own, move_along, &(probe){g, amplitudes, r});
    expression sum = own == ZERO ? ZERO : graph_multiply(g, own, z);
    if (ahead != own) {
        const expression behind =
            graph_substitute(g, own, move_along, &(probe){g, amplitudes, graph_negate(g, r)});
        const expression rise = graph_subtract(g, ahead, own),
                         fall = graph_subtract(g, behind, own);
        const expression bend = graph_multiply(g, graph_add(g, rise, fall), z);
        const expression excess = graph_subtract(g, graph_multiply(g, z, z), ONE);
        const expression slope = graph_multiply(g, graph_subtract(g, rise, fall), excess);
        const expression rest = if_finite(g, graph_add(g, bend, slope));
        sum = graph_add(g, sum, graph_multiply(g, graph_number(g, 0.25), rest));
    }
    return graph_multiply(g, r, sum);
}

static expression change_of(ode_system *s, expression e) {
    graph *g = &s->graph;
    expression sum = ZERO;
    for (int k = 0; e != ZERO && k < s->dimension; k++) {
        const expression slope = if_finite(g, derive(g, e, graph_leaf(g, OP_STATE, k)));
        sum = graph_add(g, sum, graph_multiply(g, slope, graph_leaf(g, OP_CHANGE, k)));
    }
    return sum;
}

static bool has_pole(const graph *g, expression e) {
    expression *order = graph_schedule(g, &e, 1);
    bool found = false;
    for (const expression *at = order; at && *at != NO_NODE; at++) {
        const node *n = &g->nodes[*at];
        found = found || (n->op == OP_DIVIDE && graph_uses(g, n->operand[1], USES_STATE)) ||
                (n->op == OP_POWER && !graph_is_small_power(g, *at) &&
                 graph_uses(g, n->operand[0], USES_STATE));
    }
    free(order);
    return found;
}

/* The sum over k of |dg_i/dy_k dg_k/dy_i|, which is a rate whatever the units. That of a root
 * has no bound at 0, where the kicks are least, and is left out. */
static expression rate_of(ode_system *s, const expression *amplitudes, int i) {
    graph *g = &s->graph;
    expression sum = ZERO;
    for (int k = 0; amplitudes[i] != ZERO && k < s->dimension; k++) {
        const expression back = derive(g, amplitudes[k], graph_leaf(g, OP_STATE, i));
        const expression forth =
            back == ZERO ? ZERO : derive(g, amplitudes[i], graph_leaf(g, OP_STATE, k));
        if (forth != ZERO && !has_pole(g, back) && !has_pole(g, forth))
            sum = graph_add(g, sum, graph_call(g, FUNCTION_ABS, graph_multiply(g, back, forth)));
    }
    return sum;
}

void noise_lower(ode_system *s, lowering *l, noise_code *out) {
    graph *g = &s->graph;
    expression amplitudes[MAX_DIM], rates[MAX_DIM] = {0}, fastest = ZERO;
    for (int k = 0; k < s->noise_count; k++) {
        g->literal = false;
        for (int i = 0; i < s->dimension; i++)
            amplitudes[i] = derive(g, s->noisy_rates[i], s->noises[k]);
        for (int i = 0; i < s->dimension; i++) {
            out->kicks[k][i] = kick_of(g, amplitudes, i);
            out->changes[k][i] = change_of(s, out->kicks[k][i]);
            out->multiplicative = out->multiplicative || out->changes[k][i] != ZERO;
            rates[i] = graph_add(g, rates[i], rate_of(s, amplitudes, i));
        }
        g->literal = true;
        for (int i = 0; i < s->dimension; i++)
            out->kicks[k][i] = lower(l, out->kicks[k][i]),
            out->changes[k][i] = lower(l, out->changes[k][i]);
    }
    for (int i = 0; i < s->dimension; i++)
        if (rates[i] != ZERO)
            fastest = fastest == ZERO ? rates[i] : function_most(g, fastest, rates[i]);
    fastest = graph_multiply(g, graph_number(g, RATE_WEIGHT), fastest);
    out->stiffness = lower(l, graph_multiply(g, fastest, fastest));
}

#define ARGUMENTS "const real *c, const real *force, const real *draw, "

/* The variables that it leaves alone cost nothing. */
static void write_one(ode_system *s, const char *name, int k, const expression *all,
                      const char *rest, const char *target, FILE *out) {
    expression roots[MAX_DIM];
    int count = 0;
    for (int i = 0; i < s->dimension; i++)
        if (all[i] != ZERO)
            roots[count++] = all[i];
    phrase signature = {0};
    phrase_add(&signature, "void %s_%d(" ARGUMENTS "%s)", name, k, rest);
    emit_body(&s->graph, signature.text, count ? roots : all, count ? count : 1, out);
    for (int i = 0, root = 0; i < s->dimension; i++)
        if (all[i] != ZERO)
            fprintf(out, "    %s[%d] += root%d;\n", target, i, root++);
    fputs("}\n", out);
}

static void write_cases(const ode_system *s, const char *name, const char *rest, const char *passed,
                        FILE *out) {
    fprintf(out, "FN void %s(int k, " ARGUMENTS "%s) {\n    switch (k) {\n", name, rest);
    for (int k = 0; k < s->noise_count; k++)
        fprintf(out, "    case %d: %s_%d(c, force, draw, %s); break;\n", k, name, k, passed);
    fputs("    }\n}\n", out);
}

void noise_write(ode_system *s, const noise_code *code, FILE *out) {
    static const char orbit[] = "real *y", tangent[] = "const real *y, real *dy";
    if (s->noise_count == 0)
        return;
    fprintf(out,
            "#define HAS_WHITE\nenum { NOISES = %d };\nFN int model_stream(int k) {\n    return ",
            s->noise_count);
    for (int k = 0; k < s->noise_count; k++)
        fprintf(out, "k == %d ? %d : ", k, 1 + s->graph.nodes[s->noises[k]].index);
    fputs("0;\n}\n", out);
    if (s->iterated)
        return;
    for (int k = 0; k < s->noise_count; k++) {
        write_one(s, "model_kick", k, code->kicks[k], orbit, "y", out);
        write_one(s, "model_kick_change", k, code->changes[k], tangent, "dy", out);
    }
    write_cases(s, "model_kick", orbit, "y", out);
    write_cases(s, "model_kick_change", tangent, "y, dy", out);
}
