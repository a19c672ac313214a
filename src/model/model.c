#include "model/model.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "base/text.h"
#include "expr/derive.h"
#include "expr/functions.h"

#define FORCED_WORDS                                                                               \
    "--periods", "period", "time", "t", "per unit time", " periods", " (forcing periods)",         \
        "forcing periods", "after period"
#define FLOW_WORDS                                                                                 \
    "--time", "period", "time", "t", "per unit time", "", "", "crossings of the section",          \
        "at crossing"

static const model_kind kinds[] = {
    {MODEL_FORCED, false, false, false,
     "a typed equation with t and omega, which is counted in forcing periods", FORCED_WORDS},
    {MODEL_FLOW, true, false, false,
     "an equation without a forcing period, which takes --time and --dt", FLOW_WORDS},
    {MODEL_MAP, false, true, false, "a map, whose iterations --transient and --periods count",
     "--periods", "iteration", "iteration", "n", "per iteration", "", "", "iterations",
     "at iteration"},
    {MODEL_FORCED, false, false, true,
     "a delay equation with t and omega, which is counted in forcing periods", FORCED_WORDS},
    {MODEL_FLOW, true, false, true,
     "a delay equation without a forcing period, which takes --time and --dt", FLOW_WORDS},
};

static const model_kind *find_kind(model_kind_id id, bool delayed) {
    const model_kind *k = kinds;
    while (k->id != id || k->delayed != delayed)
        k++;
    return k;
}

static void find_constant_leaves(model *m) {
    for (int k = 0; k < m->system->constant_count; k++)
        m->constants[k] = graph_leaf(&m->system->graph, OP_PARAMETER, k);
}

static bool schedule_starts(model *m, failure *why) {
    ode_system *s = m->system;
    expression roots[1 + MAX_DIM] = {s->usual_omega};
    size_t count = s->usual_omega != NO_NODE;
    const expression omega = count ? m->constants[system_find_constant(s, "omega")] : NO_NODE;
    for (int i = 0; i < s->dimension; i++)
        if (s->starts[i] != NO_NODE)
            roots[count++] = s->starts[i] =
                graph_replace(&s->graph, s->starts[i], omega, s->usual_omega);
    return count == 0 ||
           allocated(m->start_schedule = graph_schedule(&s->graph, roots, count), why);
}

bool model_parse(model *m, const char *equations, const given_values *given, failure *why) {
    ode_system *s = system_create(equations, given, NULL, why);
    *m = (model){.rules = &typed_rules, .system = s};
    if (!s)
        return false;
    m->dimension = s->dimension, m->rules = s->iterated          ? &map_rules
                                            : s->delay_count > 0 ? &delayed_rules
                                                                 : m->rules;
    m->frequency = s->time_place < 0 || s->iterated || (given && given->xppaut)
                       ? -1
                       : system_find_constant(s, "omega");
    m->kind = find_kind(s->iterated        ? MODEL_MAP
                        : m->frequency < 0 ? MODEL_FLOW
                                           : MODEL_FORCED,
                        s->delay_count > 0);
    for (int k = 0; k < s->lagged_count; k++)
        m->lagged[k] = graph_leaf(&s->graph, OP_STATE, s->dimension + k);
    m->drifts = m->frequency < 0 && s->time_place >= 0;
    find_constant_leaves(m);
    m->time = graph_leaf(&s->graph, OP_TIME, 0);
    for (int i = 0; i < s->dimension; i++) {
        m->variables[i] = s->variables[i].name;
        m->state[i] = graph_leaf(&s->graph, OP_STATE, i);
    }
    return schedule_starts(m, why);
}

bool model_add_measures(model *m, const char *measures, const char *signal, failure *why) {
    if (signal && !measures_read_signal(m->system, signal, why))
        return FAIL_AT(why, "--power: ");
    if (measures && !measures_read(m->system, measures, &m->measures, why))
        return FAIL_AT(why, "--measure: ");
    find_constant_leaves(m);
    return true;
}

measure_code model_measure_code(const model *m, const model_options *o) {
    return (measure_code){.omega = m->frequency < 0 ? NO_NODE : m->constants[m->frequency],
                          .sixth_order = o->splitting != NULL,
                          .indicators = m->measures.sali || m->measures.megno};
}

void model_free(model *m) {
    measures_free(&m->measures);
    system_destroy(m->system);
    free(m->code.header);
    free(m->coefficient_schedule);
    free(m->rate_schedule);
    free(m->start_schedule);
    free(m->delay_schedule);
    *m = (model){0};
}

/* q stands for all of q[i]. */
static variable_set members_of(const ode_system *s, const char *stem) {
    const size_t length = strlen(stem);
    variable_set members = 0;
    for (int i = 0; i < s->dimension; i++) {
        const state_variable *v = &s->variables[i];
        if (v->is_indexed && strncmp(v->name, stem, length) == 0 && v->name[length] &&
            !v->name[length + strspn(v->name + length, "0123456789")])
            members |= 1ULL << i;
    }
    return members;
}

static bool choose_angles(model *m, const char *list, failure *why) {
    char *copy = strdup(list), *rest = copy;
    bool ok = copy || NO_MEMORY(why);
    while (ok && rest) {
        const char *name = text_trim(strsep(&rest, ","));
        const int variable = system_find_variable(m->system, name);
        const variable_set named = variable >= 0 ? 1ULL << variable : members_of(m->system, name);
        ok = named || REFUSE(why, "--angle %.60s: the equation has no such variable", name);
        m->angles |= named;
    }
    free(copy);
    return ok;
}

/* Whether velocity k enters rate i only as the drifts of the splitting can take it. */
static bool is_plain_damping(const model *m, int i, int k) {
    ode_system *s = m->system;
    if (derive_misses(&s->graph, s->rates[i], m->state[k]))
        return false;
    return i == k ? !graph_uses(&s->graph, s->jacobian[i][k], USES_STATE | USES_TIME)
                  : s->jacobian[i][k] == ZERO;
}

static bool check_splitting(const model *m, const char *method, failure *why) {
    const ode_system *s = m->system;
    if (!s->second_order)
        return REFUSE(why,
                      "--method %s applies only to equations of the second order, such as "
                      "x'' = -x; use --method rk4",
                      method);
    for (int i = 1; i < s->dimension; i += 2)
        for (int k = 1; k < s->dimension; k += 2)
            if (!is_plain_damping(m, i, k))
                return REFUSE(
                    why,
                    "--method %s applies only where a velocity enters its own "
                    "equation alone, times a constant, and %s' does not; use --method rk4",
                    method, s->variables[k - 1].name);
    return true;
}

static bool count_exponents(model *m, const model_options *o, failure *why) {
    const int n = m->dimension;
    if (m->kind->delayed) { /* which has exponents without end */
        m->tangents = m->exponents = o->exponents > 0 ? o->exponents : 1, m->thin = true;
        return true;
    }
    if (o->follows && n > MAX_MATRIX_DIM)
        return REFUSE(why, "follow takes at most %d variables, and this equation has %d",
                      MAX_MATRIX_DIM, n);
    if (o->exponents > n)
        return REFUSE(why, "--exponents %d: the equation has only %d variable%s", o->exponents, n,
                      plural((size_t)n));
    m->exponents = o->exponents > 0 && !o->follows ? o->exponents
                   : n <= MAX_MATRIX_DIM           ? n
                                                   : 1 + m->measures.sali;
    if (m->measures.sali && m->exponents < 2)
        return REFUSE(why, "sali compares two vectors, and so needs two variables and two "
                           "exponents; give --exponents 2");
    m->tangents = m->built_in ? n : m->exponents;
    m->thin = m->tangents < n || n > MAX_MATRIX_DIM;
    return true;
}

bool model_prepare(model *m, const model_options *o, failure *why) {
    const ode_system *s = m->system;
    if (o->noisy && s->iterated)
        return REFUSE(why, "--noise adds to the force on an oscillator; a map takes its noise as "
                           "white(1), a standard normal for each iteration");
    if (o->noisy && system_lone_velocity(s) < 0)
        return REFUSE(why, "--noise adds to the force on an oscillator, and so applies only to an "
                           "equation with exactly one variable of the second order");
    if (s->event_count > 0 && s->noise_count > 0)
        return REFUSE(
            why,
            "an event needs a method that chooses its steps, and so cannot go with white noise");
    if (s->event_count > 0 && !o->locates)
        return REFUSE(why, "an event needs a method that chooses its steps, and so goes with none "
                           "of --dt, --steps, --noise, --precision single, rk4 and split6");
    expression roots[1 + MAX_LAWS + MAX_DIM * MAX_DIM + MAX_DIM] = {s->trace};
    system_laws(s, roots + 1);
    memcpy(roots + 1 + MAX_LAWS, s->jacobian, sizeof s->jacobian);
    memcpy(roots + COUNT_OF(roots) - MAX_DIM, s->noisy_rates, sizeof s->noisy_rates);
    m->rate_schedule = graph_schedule(&s->graph, roots, COUNT_OF(roots));
    bool ok = (m->rate_schedule || NO_MEMORY(why)) && count_exponents(m, o, why) &&
              (!o->angles || choose_angles(m, o->angles, why)) &&
              (!o->splitting || check_splitting(m, o->splitting, why)) &&
              section_choose(&m->section, m->system, m->angles, o->section, why);
    if (ok && o->follows && !o->section)
        section_see_both_ways(&m->section, m->system, m->angles);
    if (ok && m->angles)
        measures_wrap_angles(m->system, m->angles);
    ok = ok && (measures_schedule(m->system, &m->measures) || NO_MEMORY(why));
    if (o->skips_measures)
        m->system->statistics = (statistic_set){0};
    if (o->locates && system_is_measured(s)) /* the steps must then suit those too */
        m->rules = &typed_rules;
    return ok && m->rules->write_code(m, o, why);
}

double model_period(const model *m, const point *p) {
    return m->frequency < 0 ? 1 : FULL_TURN / POINT_CONSTANTS(m, p)[m->frequency];
}

void model_wrap(const model *m, double *state) {
    for (int i = 0; m->angles && i < m->dimension; i++)
        if (m->angles >> i & 1)
            state[i] = functions[FUNCTION_WRAP].evaluate(state[i]);
}
