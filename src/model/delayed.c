/* What the host works out from a delay equation, where that differs from an ordinary one's. */
#include <math.h>

#include "base/portable.h"
#include "expr/derive.h"
#include "expr/functions.h"
#include "model/model.h"
#include "model/switches.h"

enum { FEWEST_SAMPLES = 4, MOST_SAMPLES = 256 };

/* The samples of a history lie in the room that a point's constants leave. */
static bool choose_samples(model *m, failure *why) {
    const int room = MAX_DIM + MAX_CONSTANTS - m->dimension - m->system->constant_count;
    m->past_samples = (int)fmin(MOST_SAMPLES, floor((double)room / m->dimension));
    return m->past_samples >= FEWEST_SAMPLES ||
           REFUSE(why, "--continue: the equation has too many variables and constants to hand its "
                       "history on");
}

/* Of t itself, which in a history turns only where the steps begin. */
static bool turns_at_start(const graph *g, expression call) {
    bool flipped = false;
    return g->nodes[graph_core_of(g, g->nodes[call].operand[0], &flipped)].op == OP_TIME;
}

static bool find_breaks_in_time(model *m, failure *why) {
    ode_system *s = m->system;
    graph *g = &s->graph;
    expression roots[2 * MAX_DIM];
    size_t count = 0;
    for (int i = 0; i < s->dimension; i++) {
        roots[count++] = s->rates[i];
        if (s->starts[i] != NO_NODE)
            roots[count++] = s->starts[i];
    }
    expression *order = allocated(graph_schedule(g, roots, count), why);
    for (const expression *e = order; e && *e != NO_NODE; e++) {
        if (g->nodes[*e].op != OP_CALL || !graph_uses(g, *e, USES_TIME) || turns_at_start(g, *e))
            continue;
        m->jumps_in_time |= graph_is_call(g, *e, FUNCTION_SIGN);
        m->kinks_in_time |=
            graph_is_call(g, *e, FUNCTION_ABS) || graph_is_call(g, *e, FUNCTION_GATE);
    }
    m->hides_pulses = order && pulses_occur(g, order);
    free(order);
    return order != NULL;
}

/* Each row's sum of the sizes of the slopes against delayed values is a rate too. */
static bool write_code(model *m, const model_options *o, failure *why) {
    ode_system *s = m->system;
    graph *g = &s->graph;
    expression roots[MAX_DELAYS + MAX_DIM];
    memcpy(roots, s->delays, sizeof s->delays);
    for (int i = 0; i < s->dimension; i++) {
        expression *sum = &m->delayed_rates[i];
        for (int k = 0; k < s->lagged_count; k++) {
            const expression slope =
                derive(g, s->rates[i], graph_leaf(g, OP_STATE, s->dimension + k));
            *sum = graph_add(g, *sum, graph_call(g, FUNCTION_ABS, slope));
        }
        roots[s->delay_count + i] = *sum;
    }
    m->delay_schedule = graph_schedule(g, roots, (size_t)s->delay_count + (size_t)s->dimension);
    const bool ok = allocated(m->delay_schedule, why) && (!o->chained || choose_samples(m, why)) &&
                    typed_rules.write_code(m, o, why) && find_breaks_in_time(m, why);
    m->code.conservative = false;
    for (int i = 0; ok && i < m->dimension; i++)
        m->can_fail =
            m->can_fail || (m->system->starts[i] != NO_NODE &&
                            graph_uses(&m->system->graph, m->system->starts[i], USES_TIME));
    return ok;
}

double model_delayed_slope(const model *m, const point *p, int variable) {
    double *values = model_evaluate(m, m->delay_schedule, p, 0);
    const double slope = values ? values[m->delayed_rates[variable]] : NAN;
    free(values);
    return slope;
}

/* In a second-order equation, the slope of an acceleration is the square of a rate. */
static forecast foresee(const model *m, const point *p, double period, int periods) {
    const ode_system *s = m->system;
    forecast o = typed_rules.foresee(m, p, period, periods);
    double *values = model_evaluate(m, m->delay_schedule, p, 0), fastest = 0;
    o.damping = NAN, o.delay = values ? 0 : NAN;
    for (int k = 0; values && k < s->delay_count && !isnan(o.delay); k++) {
        const double delay = values[s->delays[k]];
        o.delay = delay >= 0 && isfinite(delay) ? fmax(o.delay, delay) : NAN;
    }
    for (int i = 0; values && i < s->dimension; i++) {
        const double slope = values[m->delayed_rates[i]],
                     rate = s->variables[i].is_velocity ? sqrt(slope) : slope;
        fastest = isfinite(rate) && rate > fastest ? rate : fastest;
    }
    free(values);
    o.start_rate = fmax(o.start_rate, fastest), o.stiffest = o.start_rate * o.start_rate;
    return o;
}

/* Its state is a whole history, which has room for any motion. A neighbour also parts from an orbit
 * that grows without bound, or that has underflowed onto an unstable rest. */
static void find_traits(const model *m, const point *p, const forecast *o, const orbit_end *end,
                        motion_evidence *e) {
    const ode_system *s = m->system;
    double size = o->scale;
    bool moved = false;
    for (int i = 0; i < m->dimension; i++)
        size = fmax(size, fabs(end->state[i])), moved = moved || end->state[i] != p->start[i];
    const bool stranded = end->standing && moved && e->late_growth > 1;
    e->flow = s->time_place < 0, e->dissipative = e->partial = true;
    e->can_repeat = !stranded && o->period * e->periods >= o->delay;
    e->can_be_chaotic = !s->linear && !stranded && e->growth > 2 * same_log(size / o->scale) &&
                        !(m->kind->segmented && e->growth < 2 * e->growth_error);
    e->can_have_attracting_torus = !s->linear && !m->drifts;
    e->at_rest = end->standing;
    if (m->kind->segmented && end->standing)
        e->period = 1;
}

const model_rules delayed_rules = {.escape_repeats = 2,
                                   .escape_refinement = 3.9,
                                   .write_code = write_code,
                                   .coefficients = typed_coefficients,
                                   .foresee = foresee,
                                   .traits = find_traits};
