#include "model/measure_code.h"

#include "base/portable.h"
#include "expr/derive.h"
#include "expr/emit.h"
#include "expr/functions.h"
#include "model/switches.h"

enum { TONE_INSTRUCTIONS = 4, SIGNAL_INSTRUCTIONS = 3 };

typedef struct {
    ode_system *system;
    lowering *lowering;
    measure_code *code;
} task;

/* sin or cos of a t + b, from the tone of a. */
static expression from_tone(void *user, expression old, expression e) {
    const task *w = user;
    measure_code *code = w->code;
    graph *g = &w->system->graph;
    const bool sine = graph_is_call(g, e, FUNCTION_SIN);
    (void)old;
    if (!(sine || graph_is_call(g, e, FUNCTION_COS)) || !graph_uses(g, e, USES_TIME) ||
        graph_uses(g, e, USES_STATE))
        return e;
    const expression angle = g->nodes[e].operand[0], t = graph_leaf(g, OP_TIME, 0),
                     rate = derive(g, angle, t);
    int k = 0;
    while (k < code->tone_count && code->rates[k] != rate)
        k++;
    if (k == MAX_TONES || graph_uses(g, rate, USES_TIME) || derive_misses(g, angle, t))
        return e;
    code->rates[k] = rate, code->tone_count += k == code->tone_count;
    const int first = MOMENT_SHIFTS + w->system->statistics.count[OF_SHIFT] + 2 * k;
    const expression offset = graph_replace(g, angle, t, ZERO);
    const expression same = graph_multiply(g, graph_leaf(g, OP_MOMENT, first + sine),
                                           graph_call(g, FUNCTION_COS, offset));
    const expression other = graph_multiply(g, graph_leaf(g, OP_MOMENT, first + !sine),
                                            graph_call(g, FUNCTION_SIN, offset));
    return sine ? graph_add(g, same, other) : graph_subtract(g, same, other);
}

/* A measure counts the time from the start of the run. */
static expression as_measured(void *user, expression leaf) {
    const task *w = user;
    graph *g = &w->system->graph;
    const node n = g->nodes[leaf];
    w->code->uses_clock = w->code->uses_clock || n.op == OP_TIME;
    return n.op == OP_TIME ? graph_leaf(g, OP_MOMENT, MOMENT_TIME) : leaf;
}

static expression instructions(task *w, expression e) {
    graph *g = &w->system->graph;
    graph_rewrite(g, &e, 1, from_tone, w);
    e = graph_substitute(g, e, as_measured, w);
    g->literal = true;
    e = lower(w->lowering, e);
    g->literal = false;
    return e;
}

static expression scaled(graph *g, double factor, int entry, int power, expression e) {
    const expression step = graph_power(g, graph_leaf(g, OP_MOMENT, entry), graph_number(g, power));
    return graph_multiply(g, graph_multiply(g, graph_number(g, factor), step), e);
}

/* A map has nothing to interpolate, and the kernels for delays go by values alone. */
static expression rate_of(ode_system *s, expression e) {
    return s->iterated || s->delay_count > 0 ? ZERO : switches_rate(s, e);
}

/* Euler and Maclaurin's. Where a slope is infinite, they do without it. */
static expression end_terms(task *w, expression f) {
    ode_system *s = w->system;
    graph *g = &s->graph;
    const expression slope = rate_of(s, f);
    expression smooth = scaled(g, 1.0 / 12, MOMENT_SMOOTH_STEP, 2, slope);
    if (w->code->sixth_order)
        smooth = graph_add(
            g, smooth, scaled(g, -1.0 / 720, MOMENT_SMOOTH_STEP, 4, rate_of(s, rate_of(s, slope))));
    return graph_add(g, scaled(g, 0.5, MOMENT_STEP, 1, f), graph_shield(g, ZERO, smooth));
}

void measure_code_lower(ode_system *s, lowering *l, measure_code *code) {
    const statistic_set *all = &s->statistics;
    graph *g = &s->graph;
    task w = {s, l, code};
    g->literal = false;
    for (int k = 0; k < all->count[OF_SHIFT]; k++)
        code->shifts[k] = instructions(&w, all->of[OF_SHIFT][k]);
    for (int k = 0; k < all->count[OF_MEAN]; k++) {
        code->sums[k] =
            instructions(&w, graph_add(g, graph_leaf(g, OP_SUM, k), all->of[OF_MEAN][k]));
        code->ends[k] = instructions(&w, end_terms(&w, all->of[OF_MEAN][k]));
    }
    for (statistic_kind kind = OF_PEAK; kind <= OF_SAMPLES; kind++)
        for (int k = 0; k < all->count[kind]; k++, code->signal_count++) {
            const expression slope = rate_of(s, all->of[kind][k]);
            expression *own = code->signals + (ptrdiff_t)2 * code->signal_count;
            own[0] = instructions(&w, all->of[kind][k]), own[1] = instructions(&w, slope);
            code->bends[code->signal_count] = instructions(&w, rate_of(s, slope));
        }
    const expression turn = code->omega == NO_NODE ? graph_number(g, FULL_TURN) : code->omega;
    for (int k = 0; k < code->tone_count; k++)
        code->tones[k] = instructions(&w, graph_divide(g, code->rates[k], turn));
    g->literal = true;
}

#define ARGUMENTS "(const real *c, const real *moment, const real *y, real *out)"

int measure_code_write(ode_system *s, const measure_code *code, FILE *out) {
    const int *count = s->statistics.count;
    graph *g = &s->graph;
    fprintf(out,
            "#if defined(WITH_MEASURES)\n"
            "enum { INTEGRALS = %d, PEAKS = %d, CONDITIONS = %d, SAMPLED = %d, SHIFTS = %d };\n"
            "enum { TONES = %d, USES_CLOCK = %d, INDICATORS = %d };\n",
            count[OF_MEAN], count[OF_PEAK], count[OF_COUNT], count[OF_SAMPLES], count[OF_SHIFT],
            code->tone_count, code->uses_clock, code->indicators);
    emit_function(g, "void model_tones(const real *c, real *out)", code->tones, code->tone_count,
                  out);
    emit_function(g, "void model_shifts" ARGUMENTS, code->shifts, count[OF_SHIFT], out);
    emit_function(g, "void model_integral_ends" ARGUMENTS, code->ends, count[OF_MEAN], out);
    emit_function(g, "void model_bends" ARGUMENTS, code->bends, code->signal_count, out);
    int cost =
        emit_function(g, "void model_add_integrands" ARGUMENTS, code->sums, count[OF_MEAN], out);
    cost += emit_function(g, "void model_signals" ARGUMENTS, code->signals, 2 * code->signal_count,
                          out);
    fputs("#endif\n", out);
    return cost + TONE_INSTRUCTIONS * code->tone_count + SIGNAL_INSTRUCTIONS * code->signal_count;
}
