#include "model/delay_code.h"

#include "expr/emit.h"

/* A history goes through the start, wherever an ensemble has put that. */
void delay_code_lower(ode_system *s, lowering *l, delay_code *out) {
    graph *g = &s->graph;
    const expression t = graph_leaf(g, OP_TIME, 0), earlier = graph_leaf(g, OP_MOMENT, 0);
    for (int k = 0; k < s->delay_count; k++)
        out->delays[k] = lower(l, s->delays[k]);
    for (int i = 0; s->delay_count > 0 && i < s->dimension; i++) {
        const expression own = s->starts[i];
        expression value = graph_leaf(g, OP_STATE, i);
        g->literal = false;
        if (own != NO_NODE && graph_uses(g, own, USES_TIME))
            value = graph_add(g, graph_replace(g, own, t, earlier),
                              graph_subtract(g, value, graph_replace(g, own, t, ZERO)));
        g->literal = true;
        out->history[i] = lower(l, value), out->own_slopes[i] = lower(l, s->jacobian[i][i]);
    }
}

static void write_list(const ode_system *s, const char *name, bool of_delays, FILE *out) {
    fprintf(out, "FN int %s(int k) {\n    return ", name);
    for (int k = 0; k < s->lagged_count; k++)
        fprintf(out, "k == %d ? %d : ", k, of_delays ? s->lagged[k].delay : s->lagged[k].variable);
    fputs("0;\n}\n", out);
}

void delay_code_write(ode_system *s, const delay_code *code, FILE *out) {
    if (s->delay_count == 0)
        return;
    fprintf(out, "enum { DELAYS = %d, LAGGED = %d };\n", s->delay_count, s->lagged_count);
    write_list(s, "model_lagged", false, out);
    write_list(s, "model_delay_of", true, out);
    emit_function(&s->graph, "void model_delays(const real *c, real *out)", code->delays,
                  s->delay_count, out);
    emit_function(&s->graph,
                  "void model_history(const real *c, const real *moment, const real *y, real *out)",
                  code->history, s->dimension, out);
    emit_function(
        &s->graph,
        "void model_own_slopes(const real *c, const real *force, const real *y, real *out)",
        code->own_slopes, s->dimension, out);
}
