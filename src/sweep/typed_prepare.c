/* Checks that a typed equation suits the run that is asked of it, and has its code written. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "base/text.h"
#include "equation/derive.h"
#include "equation/functions.h"
#include "options/arithmetic.h"
#include "sweep/typed.h"
#include "sweep/wording.h"

enum { TRIALS = 512, THE_TIME = -1 };

#define SAME_RATE 1e-10

/* A state and a time with nothing special about them. Half are positive, for roots and logs. */
static double draw_trial(const plan *p, uint32_t trial, point *at) {
    uint32_t words[4];
    same_philox(0, trial, MAX_DIM, words);
    plan_point(p, (p->points <= TRIALS ? trial : words[0]) % p->points, at);
    const double phase = words[1] * 0x1p-32;
    for (int i = 0; i < p->model.dimension; i++) {
        same_philox(0, trial, (uint64_t)i, words);
        at->start[i] = words[0] * 0x1p-32 * (words[1] % 2 && trial % 2 ? -2 : 1);
    }
    return p->model.flow ? phase : phase * recipe_period(&p->recipe, at);
}

/* Whether the rates stay as they are when `shifted`, a variable or THE_TIME, moves on by whole
 * turns. If not, `at` is a point where they change. */
static bool repeats(const plan *p, int shifted, point *at) {
    const typed_model *t = p->model.typed;
    const int n = p->model.dimension;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const double turns = trial % 4 < 2 ? 1 : 13;
        double time = draw_trial(p, trial, at), before[MAX_DIM], size = 0;
        const double *values = typed_evaluate(t, at->index, at->start, time);
        for (const expression *e = t->rate_schedule; *e != NO_NODE; e++)
            size = isfinite(values[*e]) ? fmax(size, fabs(values[*e])) : size;
        for (int i = 0; i < n; i++)
            before[i] = values[t->system->rates[i]];
        if (shifted == THE_TIME)
            time += turns * recipe_period(&p->recipe, at);
        else
            at->start[shifted] += turns * FULL_TURN;
        values = typed_evaluate(t, at->index, at->start, time);
        for (int i = 0; i < n; i++)
            if (fabs(values[t->system->rates[i]] - before[i]) > SAME_RATE * size)
                return false;
    }
    return true;
}

static bool check_periods(const plan *p, failure *why) {
    const ode_system *s = p->model.typed->system;
    point at;
    if (!p->model.flow && !repeats(p, THE_TIME, &at)) {
        const phrase place = wording_place(p, at.index, ALL_AXES);
        parse_refuse(
            s->text, s->time_place, why,
            "an equation with t and omega is counted in forcing periods, but this one is "
            "not periodic in 2 pi / omega%s%s; call the frequency something else, and give --time",
            *place.text ? " at " : "", place.text);
        return FAIL_AT(why, "--equation: ");
    }
    for (int i = 0; i < s->dimension; i++)
        if (p->model.angles >> i & 1 && !repeats(p, i, &at))
            return REFUSE(why, "--angle %s: the equation is not periodic in it, with period 2 pi",
                          s->variables[i].name);
    return true;
}

/* Whether velocity k enters rate i only as the drifts of the splitting can take it. */
static bool is_plain_damping(const typed_model *t, int i, int k) {
    ode_system *s = t->system;
    if (derive_misses(&s->graph, s->rates[i], t->state[k]))
        return false;
    return i == k ? !graph_uses(&s->graph, s->jacobian[i][k], USES_STATE | USES_TIME)
                  : s->jacobian[i][k] == ZERO;
}

static bool check_splitting(const typed_model *t, failure *why) {
    const ode_system *s = t->system;
    if (!s->second_order)
        return REFUSE(why, "--method split6 applies only to equations of the second order, such as "
                           "x'' = -x; use --method rk4");
    for (int i = 1; i < s->dimension; i += 2)
        for (int k = 1; k < s->dimension; k += 2)
            if (!is_plain_damping(t, i, k))
                return REFUSE(
                    why,
                    "--method split6 applies only where a velocity enters its own "
                    "equation alone, times a constant, and %s' does not; use --method rk4",
                    s->variables[k - 1].name);
    return true;
}

static bool check_options(const plan *p, failure *why) {
    const ode_system *s = p->model.typed->system;
    if (p->settings->parameters[PARAMETER_NOISE].to > 0 && system_lone_velocity(s) < 0)
        return REFUSE(why, "--noise adds to the force on an oscillator, and so applies only to an "
                           "equation with exactly one variable of the second order");
    return p->recipe.method != METHOD_SPLIT6 || check_splitting(p->model.typed, why);
}

/* max:NAME, min:NAME or NAME=VALUE. */
static bool parse_section(const ode_system *s, char *text, section *out, failure *why) {
    const bool highest = strncmp(text, "max:", 4) == 0,
               turn = highest || strncmp(text, "min:", 4) == 0;
    char *level = turn ? NULL : text;
    const char *name = text_trim(turn ? text + 4 : strsep(&level, "="));
    *out = (section){highest ? AT_MAXIMA
                     : turn  ? AT_MINIMA
                             : ON_A_PLANE,
                     system_find_variable(s, name), 0};
    if (!turn && !level)
        return REFUSE(why, "write a plane as z=27, or the turning points as max:x or min:x");
    if (out->variable < 0)
        return REFUSE(why, "the equation has no variable %.60s", name);
    return turn || arithmetic_parse(level, &out->level, why);
}

/* An angle that rotates has no maxima. Its velocity has, and without one it passes through 0. */
static section usual_section(const model *m) {
    const bool has_velocity = m->dimension > 1 && m->typed->system->variables[1].is_velocity;
    if (!(m->angles & 1))
        return (section){AT_MAXIMA, 0, 0};
    return has_velocity ? (section){AT_MAXIMA, 1, 0} : (section){ON_A_PLANE, 0, 0};
}

/* As a function that rises through 0 there. */
static void request_section(const model *m, emit_request *request) {
    ode_system *s = m->typed->system;
    graph *g = &s->graph;
    const int i = m->section.variable;
    request->section_wraps = m->section.kind == ON_A_PLANE && m->angles >> i & 1;
    if (m->section.kind == ON_A_PLANE)
        request->section = graph_subtract(g, m->typed->state[i], graph_number(g, m->section.level));
    else
        request->section =
            m->section.kind == AT_MAXIMA ? graph_negate(g, s->rates[i]) : s->rates[i];
    if (request->section_wraps)
        request->section = graph_call(g, FUNCTION_WRAP, request->section);
}

static bool choose_section(plan *p, emit_request *request, failure *why) {
    model *m = &p->model;
    const char *text = p->settings->section;
    char *copy = text ? strdup(text) : NULL;
    m->section = usual_section(m);
    const bool ok = !text || ((copy || NO_MEMORY(why)) &&
                              (parse_section(m->typed->system, copy, &m->section, why) ||
                               FAIL_AT(why, "--section %.60s: ", text)));
    free(copy);
    if (ok && m->flow)
        request_section(m, request);
    return ok;
}

static bool has_jumps(const typed_model *t) {
    const graph *g = &t->system->graph;
    expression *order = graph_schedule(g, t->system->rates, (size_t)t->system->dimension);
    bool found = false;
    for (const expression *e = order; e && *e != NO_NODE; e++)
        found = found || (g->nodes[*e].op == OP_CALL && g->nodes[*e].index == FUNCTION_SIGN &&
                          graph_uses(g, *e, USES_STATE));
    free(order);
    return found;
}

static bool write_code(plan *p, failure *why) {
    model *m = &p->model;
    typed_model *t = m->typed;
    ode_system *s = t->system;
    double fixed[MAX_CONSTANTS];
    for (int k = 0; k < s->constant_count; k++)
        fixed[k] = t->constants[k].axis ? NAN : t->constants[k].values->from;
    const int omega = system_find_constant(s, options[PARAMETER_OMEGA].name);
    t->lowered = (lowering){.graph = &s->graph,
                            .fixed = fixed,
                            .omega = m->flow ? NO_NODE : t->constants[omega].leaf,
                            .uses_time = s->time_place >= 0};
    emit_request request = {.system = s,
                            .splitting = p->recipe.method == METHOD_SPLIT6,
                            .flow = m->flow,
                            .has_angles = m->angles != 0};
    const bool ok =
        choose_section(p, &request, why) && emit_model(&request, &t->lowered, &t->code, why);
    t->lowered.fixed = NULL;
    if (!ok)
        return false;
    m->drifts = m->flow && s->time_place >= 0;
    m->jumps = has_jumps(t);
    m->conservative = t->code.conservative;
    m->coefficient_count = t->lowered.coefficient_count;
    m->wave_count = t->lowered.wave_count;
    memcpy(m->waves, t->lowered.waves, sizeof m->waves);
    t->coefficient_schedule =
        graph_schedule(&s->graph, t->lowered.coefficients, (size_t)m->coefficient_count);
    return t->coefficient_schedule || NO_MEMORY(why);
}

bool typed_prepare(plan *p, failure *why) {
    typed_model *t = p->model.typed;
    const ode_system *s = t->system;
    for (int k = 0; k < s->constant_count; k++)
        t->constants[k].axis =
            plan_axis(p, (int)(t->constants[k].values - p->settings->parameters));
    expression roots[1 + MAX_DIM + MAX_DIM * MAX_DIM] = {s->trace};
    memcpy(roots + 1, s->rates, sizeof s->rates);
    memcpy(roots + 1 + MAX_DIM, s->jacobian, sizeof s->jacobian);
    t->rate_schedule = graph_schedule(&s->graph, roots, COUNT_OF(roots));
    return (t->rate_schedule || NO_MEMORY(why)) && check_options(p, why) && check_periods(p, why) &&
           write_code(p, why);
}
