/* What the host works out from a typed equation. The orbits are the kernels' work. */
#include <math.h>
#include <stdlib.h>

#include "base/portable.h"
#include "expr/functions.h"
#include "model/model.h"

#define SAME_RATE 1e-10
#define FAR_TURNS 0x1p24 /* beyond the end of any run that has a window in time */

static bool calls_on_state(const model *m, int function) {
    const ode_system *s = m->system;
    return graph_calls(&s->graph, s->rates, (size_t)s->dimension, function, USES_STATE);
}

static bool measures_use_time(const ode_system *s) {
    bool found = false;
    for (statistic_kind kind = OF_MEAN; kind <= OF_COUNT; kind++)
        for (int k = 0; k < s->statistics.count[kind]; k++)
            found = found || graph_uses(&s->graph, s->statistics.of[kind][k], USES_TIME);
    return found;
}

/* From a copy of the system, since the host goes on with the rates as they were typed. */
static bool write_code(model *m, const model_options *o, failure *why) {
    ode_system *s = allocated(malloc(sizeof *s), why);
    if (!s)
        return false;
    *s = *m->system;
    s->second_order = s->second_order && !m->kind->delayed;
    m->lowered =
        (lowering){.graph = &s->graph,
                   .fixed = o->fixed,
                   .omega = m->frequency < 0 ? NO_NODE : m->constants[m->frequency],
                   .uses_time = s->time_place >= 0 || (o->locates && measures_use_time(s))};
    measure_code measures = model_measure_code(m, o);
    emit_request request = {.system = s,
                            .splitting = o->splitting != NULL,
                            .flow = m->kind->segmented,
                            .has_angles = m->angles != 0,
                            .tangents = m->tangents,
                            .thin = m->thin,
                            .measures = model_is_measured(m) ? &measures : NULL};
    bool ok = !o->locates || switches_extract(s, &m->section.watched, &request.switches, why);
    if (ok && request.flow)
        request.section = section_function(&m->section, s, m->angles, &request.section_wraps);
    ok = ok && emit_model(&request, &m->lowered, &m->code, why);
    m->system->graph = s->graph;
    free(s), s = m->system;
    m->lowered.graph = &s->graph, m->lowered.fixed = NULL;
    if (!ok)
        return false;
    m->jumps = !o->locates && calls_on_state(m, FUNCTION_SIGN);
    m->has_kinks = calls_on_state(m, FUNCTION_SIGN) || calls_on_state(m, FUNCTION_ABS) ||
                   calls_on_state(m, FUNCTION_GATE);
    for (int i = 0; i < s->dimension; i++)
        m->can_fail = m->can_fail || graph_uses(&s->graph, s->rates[i], CAN_FAIL);
    m->coefficient_schedule =
        graph_schedule(&s->graph, m->lowered.coefficients, (size_t)m->lowered.coefficient_count);
    return m->coefficient_schedule || NO_MEMORY(why);
}

static double *leaf_values(const model *m, const point *p, double time) {
    double *values = malloc((size_t)m->system->graph.count * sizeof *values);
    if (!values)
        return NULL;
    for (int k = 0; k < m->system->constant_count; k++)
        values[m->constants[k]] = POINT_CONSTANTS(m, p)[k];
    for (int i = 0; i < m->dimension; i++)
        values[m->state[i]] = p->start[i];
    for (int k = 0; k < m->system->lagged_count; k++) /* as if the history were constant */
        values[m->lagged[k]] = p->start[m->system->lagged[k].variable];
    for (int k = 0; k < m->system->noise_count; k++) /* in ratios that cancel nothing */
        values[m->system->noises[k]] = 1 / sqrt(1 + k * M_LN2);
    values[m->time] = time;
    return values;
}

double *model_evaluate(const model *m, const expression *schedule, const point *p, double time) {
    double *values = leaf_values(m, p, time);
    for (const expression *e = schedule; values && m->measures.count > 0 && *e != NO_NODE; e++)
        if (m->system->graph.nodes[*e].op == OP_MOMENT ||
            m->system->graph.nodes[*e].op == OP_STATISTIC)
            values[*e] = 0;
    if (values)
        graph_evaluate(&m->system->graph, schedule, values);
    return values;
}

void model_derive(const model *m, point *p) {
    const ode_system *s = m->system;
    if (!m->start_schedule)
        return;
    double *values = model_evaluate(m, m->start_schedule, p, 0);
    for (int i = 0; i < m->dimension; i++)
        if (s->starts[i] != NO_NODE)
            p->start[i] = values ? values[s->starts[i]] : NAN;
    double *constants = POINT_CONSTANTS(m, p);
    if (s->usual_omega != NO_NODE)
        constants[system_find_constant(s, "omega")] = values ? values[s->usual_omega] : NAN;
    free(values);
}

void model_coefficients(const model *m, const point *p, int first, double *coefficients) {
    double *values = model_evaluate(m, m->coefficient_schedule, p, 0);
    for (int k = first; k < m->lowered.coefficient_count; k++)
        coefficients[k] = values ? values[m->lowered.coefficients[k]] : NAN;
    free(values);
}

bool typed_coefficients(const model *m, const point *p, double *coefficients) {
    model_coefficients(m, p, 0, coefficients);
    return false;
}

/* A reset carries an angle's turns along. */
static size_t list_repeating(const ode_system *s, int shifted, expression *laws) {
    size_t count = 0;
    for (statistic_kind kind = OF_MEAN; shifted == THE_TIME_OF_MEASURES && kind <= OF_COUNT; kind++)
        for (int k = 0; k < s->statistics.count[kind]; k++)
            if (statistic_switches_in_time(s, kind, k))
                laws[count++] = s->statistics.of[kind][k];
    if (shifted == THE_TIME_OF_MEASURES)
        return count;
    count = system_laws(s, laws);
    memcpy(laws, s->noisy_rates, (size_t)s->dimension * sizeof *laws);
    return shifted == THE_TIME ? count : (size_t)s->dimension;
}

static bool keeps_its_sides(const graph *g, const expression *schedule, const double *before,
                            const double *after) {
    for (const expression *e = schedule; *e != NO_NODE; e++) {
        const expression u = g->nodes[*e].operand[0];
        const bool turns = graph_is_call(g, *e, FUNCTION_SIGN) ||
                           graph_is_call(g, *e, FUNCTION_GATE) ||
                           graph_is_call(g, *e, FUNCTION_ABS);
        if (turns && before[u] * after[u] < 0 && fabs(after[u] - before[u]) > SAME_RATE * FAR_TURNS)
            return false;
    }
    return true;
}

/* The state and the time have nothing special about them. Half are positive, for roots and logs. */
bool model_repeats(const model *m, const point *p, int shifted, uint32_t trial) {
    const double period = model_period(m, p);
    const bool far = shifted == THE_TIME_OF_MEASURES && trial % 4 >= 2;
    const double turns = far ? FAR_TURNS : trial % 4 < 2 ? 1 : 13;
    point at;
    point_copy(m, &at, p);
    uint32_t words[4];
    for (int i = 0; i < m->dimension; i++) {
        same_philox(0, trial, (uint64_t)i, words);
        at.start[i] = words[0] * 0x1p-32 * (words[1] % 2 && trial % 2 ? -2 : 1);
    }
    same_philox(0, trial, MAX_DIM, words);
    const bool in_time = shifted < 0;
    const expression *schedule =
        shifted == THE_TIME_OF_MEASURES ? m->measures.statistic_schedule : m->rate_schedule;
    double time = words[1] * 0x1p-32 * period, size = 0;
    double *before = model_evaluate(m, schedule, &at, time);
    *(in_time ? &time : &at.start[shifted]) += turns * (in_time ? period : FULL_TURN);
    double *after = model_evaluate(m, schedule, &at, time);
    bool same = before && after;
    for (const expression *e = schedule; same && *e != NO_NODE; e++)
        size = isfinite(before[*e]) ? fmax(size, fabs(before[*e])) : size;
    expression laws[MAX_LAWS];
    const size_t count = list_repeating(m->system, shifted, laws);
    same = same && (!far || keeps_its_sides(&m->system->graph, schedule, before, after));
    for (size_t i = 0; same && !far && i < count; i++) {
        const double change = after[laws[i]] - before[laws[i]];
        const bool wraps =
            m->kind->iterated && !in_time && (m->angles >> i & 1 || (int)i == shifted);
        same = !(fabs(wraps ? remainder(change, FULL_TURN) : change) > SAME_RATE * size);
    }
    free(before);
    free(after);
    return same;
}

bool model_jacobian(const model *m, const point *p, double *matrix, double *rates) {
    const ode_system *s = m->system;
    double *values = model_evaluate(m, m->rate_schedule, p, 0);
    bool steady = values != NULL;
    for (int e = 0; e < s->dimension * s->dimension; e++) {
        const expression entry = s->jacobian[e / s->dimension][e % s->dimension];
        matrix[e] = values ? values[entry] : NAN;
        rates[e / s->dimension] = values ? values[s->rates[e / s->dimension]] : NAN;
        steady = steady && !graph_uses(&s->graph, entry, USES_TIME);
    }
    free(values);
    return steady;
}

/* As model_gauge has it. fmax passes over NaN, which the run itself will flag. */
static double stiffness(const ode_system *s, const double *values) {
    double most = 0;
    for (int i = 0; i < s->dimension; i++) {
        double sum = 0;
        for (int k = 0; k < s->dimension; k++)
            sum += fabs(values[s->jacobian[i][k]] * values[s->jacobian[k][i]]);
        most = isfinite(sum) ? fmax(most, sum) : most;
    }
    return most;
}

static forecast foresee(const model *m, const point *p, double period, int periods) {
    const ode_system *s = m->system;
    const int phases = s->time_place >= 0 ? 3 : 1;
    forecast o = {.period = period, .driven = m->frequency >= 0, .can_escape = true};
    (void)periods;
    o.scale = sqrt(p->noise * fmin(o.period, 1));
    for (int phase = 0; phase < phases; phase++) {
        double *values = model_evaluate(m, m->rate_schedule, p, o.period * phase / phases);
        if (!values)
            return (forecast){.period = NAN, .scale = 1};
        for (int i = 0; i < s->dimension; i++) {
            const double size =
                fmax(fabs(p->start[i]), fmax(fabs(values[s->rates[i]]) * fmin(o.period, 1),
                                             fabs(values[s->noisy_rates[i]] - values[s->rates[i]]) *
                                                 sqrt(fmin(o.period, 1))));
            o.scale = size > o.scale ? size : o.scale; /* fmax crashes gcc 12 for aarch64 */
        }
        o.stiffest = fmax(o.stiffest, stiffness(s, values));
        const bool varies = graph_uses(&s->graph, s->trace, USES_STATE | USES_TIME);
        o.damping = varies || m->code.leaps ? NAN : -values[s->trace];
        free(values);
    }
    /* A start far out says nothing of the size of what it falls onto. */
    o.scale = o.scale > 0 ? fmin(fmax(o.scale, 1e-90), 1) : 1;
    o.scale = fmax(o.scale, p->scale);
    o.start_rate = sqrt(o.stiffest);
    return o;
}

static void find_traits(const model *m, const point *p, const forecast *o, const orbit_end *end,
                        motion_evidence *e) {
    const ode_system *s = m->system;
    const bool noisy = point_is_noisy(m, p), timed = s->time_place >= 0;
    bool resets = false;
    for (int k = 0; k < s->event_count; k++)
        resets = resets || !s->events[k].stops;
    const bool has_room = s->dimension + (timed || noisy) + resets >= 3;
    e->flow = !timed && !noisy;
    e->dissipative = isnan(o->damping) ? end->mean_trace < 0 || resets : o->damping > 0;
    /* A flow that is scattered once has all its growth in a batch or two. */
    e->can_be_chaotic =
        !s->linear && has_room && !(m->kind->segmented && e->growth < 2 * e->growth_error);
    e->can_be_quasiperiodic = o->damping == 0 && !noisy && has_room && !m->drifts;
    e->can_have_attracting_torus = !noisy && !s->linear &&
                                   (has_room || (m->angles && s->dimension + timed == 2)) &&
                                   !m->drifts;
    e->neutral = isnan(o->damping);
    e->can_repeat = !noisy;
    e->at_rest = end->standing;
    if (m->kind->segmented && end->standing)
        e->period = 1;
}

/* It may turn stiff along its orbit, and so gets more and bolder tries. */
const model_rules typed_rules = {.escape_repeats = 3,
                                 .escape_refinement = 3.9,
                                 .write_code = write_code,
                                 .coefficients = typed_coefficients,
                                 .foresee = foresee,
                                 .traits = find_traits};
