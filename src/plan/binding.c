#include "plan/binding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "expr/derive.h"
#include "expr/functions.h"
#include "plan/design_axes.h"
#include "plan/measuring.h"
#include "plan/source.h"
#include "plan/wording.h"

enum { TRIALS = 512, MOST_CHECKED = 1 << 16 };

static bool refuse_unknown(const settings *set, const ode_system *s, const symbol *unknown,
                           failure *why) {
    const char *name = unknown->name;
    suggestion spare = {.wrong = name}, known = spare;
    for (int id = 0; id < set->parameter_count; id++)
        if (set->position[id])
            suggest(system_takes(s, set->names[id]) ? &known : &spare, set->names[id]);
    for (int i = 0; i < s->dimension; i++)
        suggest(&known, s->variables[i].name);
    /* Among single letters, any is near any other. */
    if (!*spare.nearest.text && strlen(name) > 1)
        spare = known;
    if (*spare.nearest.text)
        return parse_refuse(
            s->text, unknown->place, why,
            "unknown name %s; did you mean %s? If not, give it a value with --set %s=VALUE", name,
            spare.nearest.text, name);
    if (*known.nearest.text)
        return parse_refuse(s->text, unknown->place, why,
                            "%s has no value; give it one with --set %s=VALUE (the nearest known "
                            "name is %s)",
                            name, name, known.nearest.text);
    return parse_refuse(s->text, unknown->place, why,
                        "%s has no value; give it one with --set %s=VALUE", name, name);
}

static bool bind_constant(plan *p, int k, failure *why) {
    const ode_system *s = p->model.system;
    const symbol *c = &s->constants[k];
    const bool derived = s->usual_omega != NO_NODE && k == system_find_constant(s, "omega");
    const int id = p->constant_of[k] =
        derived ? NO_PARAMETER : settings_find_parameter(p->settings, c->name);
    if (id == PARAMETER_NOISE)
        return parse_refuse(
            s->text, c->place, why,
            "the name noise belongs to --noise, which adds to the equation by itself");
    return derived || (id != NO_PARAMETER && (p->settings->position[id] || p->model.built_in)) ||
           refuse_unknown(p->settings, s, c, why);
}

static void list_name(void *list, const char *name) {
    phrase_add(list, "%s%s", *((phrase *)list)->text ? ", " : "", name);
}

static bool refuse_unused(const ode_system *s, const char *name, failure *why) {
    suggestion meant = {.wrong = name};
    const int variable = system_find_variable(s, name);
    if (variable >= 0)
        return REFUSE(why, "%s is a variable of the equation; its start is called %s", name,
                      system_start_name(s, variable).text);
    if (system_defines(s, name))
        return REFUSE(why, "%s is set, but has no effect: nothing that is run uses it", name);
    system_suggest(s, &meant);
    if (meant.distance >=
        strlen(name) - text_ends_with(name, "0")) /* any letter is near any other */
        meant = (suggestion){.wrong = name};
    for (size_t i = PARAMETER_COUNT; i < option_count; i++)
        suggest(&meant, options[i].name);
    if (*meant.nearest.text && strlen(name) > 1)
        return REFUSE(why, "%s is set, but the equation does not use it; did you mean %s?", name,
                      meant.nearest.text);
    phrase taken = {0};
    system_list_names(s, list_name, &taken);
    return REFUSE(why, "%s is set, but the equation does not use it; it takes %s", name,
                  taken.text);
}

static bool bind_start(plan *p, int id, failure *why) {
    const settings *set = p->settings;
    const ode_system *s = p->model.system;
    const char *name = set->names[id];
    const int variable = system_find_start(s, name);
    if (!system_takes(s, name))
        return refuse_unused(s, name, why);
    if (variable >= 0 && p->start_of[variable] != NO_PARAMETER)
        return REFUSE(why, "%s and %s both set the start of %s", set->names[p->start_of[variable]],
                      name, s->variables[variable].name);
    if (variable >= 0 && system_laws_use(s, name) && set->parameters[id].count > 1)
        return REFUSE(
            why, "%s is both a swept start and a constant of the equation; rename the constant",
            name);
    if (variable >= 0)
        p->start_of[variable] = id;
    return true;
}

static bool bind_starts(plan *p, failure *why) {
    const settings *set = p->settings;
    const ode_system *s = p->model.system;
    for (int i = 0; i < s->dimension; i++)
        p->start_of[i] = NO_PARAMETER;
    for (int id = 0; id < set->parameter_count; id++)
        if (set->position[id] && id != PARAMETER_NOISE && !bind_start(p, id, why))
            return design_locate_name(set, id, why);
    return true;
}

static bool check_built_in(const settings *s, failure *why) {
    if (s->parameter_count > PARAMETER_COUNT && !s->measures)
        return REFUSE(why,
                      "--set %s: the built-in equation has no such name; it takes omega, delta, "
                      "alpha, beta, gamma, phase, x0 and v0",
                      s->names[PARAMETER_COUNT]);
    return s->parameters[PARAMETER_OMEGA].count > 0 ||
           REFUSE(why, "--omega is required, as in --omega 1.88 or --omega 0.1:3.0:4096");
}

bool binding_make(plan *p, failure *why) {
    const settings *s = p->settings;
    if (!s->equation &&
        !(check_built_in(s, why) && model_oscillator(&p->model, s->forcing == FORCING_COS, why)))
        return false;
    const given_values given = settings_given_values(s);
    bool ok = !s->equation || model_parse(&p->model, s->equation, &given, why);
    if (ok && !plan_read_measures(p, why))
        return false;
    for (int k = 0; ok && k < p->model.system->constant_count; k++)
        ok = bind_constant(p, k, why);
    return ok ? bind_starts(p, why) : source_locate(s, why);
}

/* If not, `at` is a point of the sweep where the rates change. */
static bool repeats(const plan *p, int shifted, point *at) {
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint32_t words[4];
        same_philox(0, trial, MAX_DIM, words);
        plan_point(p, (p->points <= TRIALS ? trial : words[0]) % p->points, at);
        if (!model_repeats(&p->model, at, shifted, trial))
            return false;
    }
    return true;
}

/* A default's least value over the sweep is not known beforehand. */
static bool check_frequency(const plan *p, failure *why) {
    point at;
    for (size_t index = 0; index < p->points; index += 1 + p->points / MOST_CHECKED) {
        plan_point(p, index, &at);
        const double omega = POINT_CONSTANTS(&p->model, &at)[p->model.frequency];
        const phrase place = omega > 0 ? (phrase){0} : wording_place(p, index, ALL_AXES);
        if (!(omega > 0))
            return REFUSE(why, "omega must be positive (greater than 0), but is %g%s%s", omega,
                          *place.text ? " at " : "", place.text);
    }
    return true;
}

static bool check_periods(const plan *p, failure *why) {
    const ode_system *s = p->model.system;
    point at;
    if (p->model.frequency >= 0 && s->usual_omega != NO_NODE && !check_frequency(p, why))
        return false;
    if (p->model.frequency >= 0 && !repeats(p, THE_TIME, &at)) {
        const phrase place = wording_place(p, at.index, ALL_AXES);
        parse_refuse(
            s->text, s->time_place, why,
            "an equation with t and omega is counted in forcing periods, but this one is "
            "not periodic in 2 pi / omega%s%s; call the frequency something else, and give --time",
            *place.text ? " at " : "", place.text);
        return source_locate(p->settings, why);
    }
    for (int i = 0; i < s->dimension; i++)
        if (p->model.angles >> i & 1 && !repeats(p, i, &at))
            return REFUSE(why, "--angle %s: the equation is not periodic in it, with period 2 pi",
                          s->variables[i].name);
    return true;
}

static bool check_measures(const plan *p, failure *why) {
    point at;
    return p->model.frequency < 0 || p->spec.tolerance == 0 || p->model.kind->delayed ||
           !measures_have_switches(p->model.system) || repeats(p, THE_TIME_OF_MEASURES, &at) ||
           REFUSE(why, "--measure: under a periodic force, what has a jump or a kink in t must "
                       "repeat with the force; to leave the first periods out, use --transient");
}

static bool enters_through_sines(ode_system *s, int variable) {
    graph *g = &s->graph;
    const expression leaf = graph_leaf(g, OP_STATE, variable);
    expression *needed = graph_schedule(g, s->rates, (size_t)s->dimension);
    bool found = false;
    for (const expression *e = needed; e && *e != NO_NODE && !found; e++)
        found = (graph_is_call(g, *e, FUNCTION_SIN) || graph_is_call(g, *e, FUNCTION_COS) ||
                 graph_is_call(g, *e, FUNCTION_TAN)) &&
                derive(g, g->nodes[*e].operand[0], leaf) != ZERO;
    free(needed);
    return found;
}

/* A ring's stem stands for all its members. */
phrase binding_likely_angles(const plan *p) {
    const model *m = &p->model;
    phrase list = {0};
    const char *last = NULL;
    point at;
    for (int i = 0; i < m->dimension && !m->built_in; i++) {
        const state_variable *v = &m->system->variables[i];
        const size_t length = v->is_indexed ? strcspn(v->name, "0123456789") : strlen(v->name);
        const bool listed = last && v->is_indexed && strcspn(last, "0123456789") == length &&
                            strncmp(last, v->name, length) == 0;
        if (m->angles >> i & 1 || listed || !enters_through_sines(m->system, i) ||
            !repeats(p, i, &at))
            continue;
        phrase_add(&list, "%s%.*s", last ? "," : "", (int)length, v->name);
        last = v->name;
    }
    return list;
}

bool binding_prepare(plan *p, failure *why) {
    const settings *s = p->settings;
    const method *by = p->spec.method;
    model_options o = {.angles = s->angles,
                       .section = s->section,
                       .splitting = by->splitting ? by->name : NULL,
                       .follows = s->follow,
                       .skips_measures = s->follow || s->skips_measures,
                       .exponents = s->exponents,
                       .locates = p->spec.tolerance > 0 && !by->driver,
                       .chained = p->chained != NULL,
                       .noisy = s->parameters[PARAMETER_NOISE].to > 0};
    for (int k = 0; k < p->model.system->constant_count; k++) {
        const value *v =
            p->constant_of[k] == NO_PARAMETER ? NULL : &s->parameters[p->constant_of[k]];
        o.fixed[k] = v && v->from == v->to ? v->from : NAN;
    }
    return model_prepare(&p->model, &o, why) &&
           (system_check_use(p->model.system, why) || source_locate(s, why)) &&
           (p->model.built_in || check_periods(p, why)) && check_measures(p, why);
}
