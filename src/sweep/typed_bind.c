/* Ties the names in a typed equation to the values that the settings give. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sweep/typed.h"

typedef struct {
    const char *name;
    size_t distance;
} suggestion;

static void consider(suggestion *best, const char *wrong, const char *candidate) {
    const size_t distance = text_distance(wrong, candidate);
    if (distance < best->distance && distance <= 1 + strlen(candidate) / 4)
        *best = (suggestion){candidate, distance};
}

static bool refuse_unknown(const settings *set, const ode_system *s, const symbol *unknown,
                           failure *why) {
    suggestion spare = {NULL, SIZE_MAX}, known = spare;
    const char *name = unknown->name;
    for (int id = 0; id < set->parameter_count; id++)
        if (set->position[id])
            consider(system_takes(s, set->names[id]) ? &known : &spare, name, set->names[id]);
    for (int i = 0; i < s->dimension; i++)
        consider(&known, name, s->variables[i].name);
    /* Among single letters, any is near any other. */
    if (!spare.name && strlen(name) > 1)
        spare = known;
    if (spare.name)
        return parse_refuse(s->text, unknown->place, why,
                            "unknown name %s; did you mean %s? If not, give it a value with --set "
                            "%s=VALUE",
                            name, spare.name, name);
    if (known.name)
        return parse_refuse(s->text, unknown->place, why,
                            "%s has no value; give it one with --set %s=VALUE (the nearest known "
                            "name is %s)",
                            name, name, known.name);
    return parse_refuse(s->text, unknown->place, why,
                        "%s has no value; give it one with --set %s=VALUE", name, name);
}

static bool bind_constant(const settings *set, typed_model *t, int k, failure *why) {
    ode_system *s = t->system;
    const symbol *c = &s->constants[k];
    const int id = settings_find_parameter(set, c->name);
    if (id == PARAMETER_NOISE)
        return parse_refuse(
            s->text, c->place, why,
            "the name noise belongs to --noise, which adds to the equation by itself");
    if (id == NO_PARAMETER || !set->position[id])
        return refuse_unknown(set, s, c, why);
    t->constants[k].values = &set->parameters[id];
    t->constants[k].leaf = graph_leaf(&s->graph, OP_PARAMETER, k);
    return true;
}

static bool refuse_unused(const ode_system *s, const char *name, failure *why) {
    suggestion best = {NULL, SIZE_MAX};
    if (system_find_variable(s, name) >= 0)
        return REFUSE(why, "%s is a variable of the equation; its start is called %s0", name, name);
    for (int k = 0; k < s->constant_count; k++)
        consider(&best, name, s->constants[k].name);
    for (size_t i = PARAMETER_COUNT; i < option_count; i++)
        consider(&best, name, options[i].name);
    if (best.name && strlen(name) > 1)
        return REFUSE(why, "%s is set, but the equation does not use it; did you mean %s?", name,
                      best.name);
    phrase names = {0};
    for (int k = 0; k < s->constant_count; k++)
        phrase_add(&names, "%s, ", s->constants[k].name);
    for (int i = 0; i < s->dimension; i++)
        phrase_add(&names, "%s%s0", i ? ", " : "", s->variables[i].name);
    return REFUSE(why, "%s is set, but the equation does not use it; it takes %s", name,
                  names.text);
}

static bool bind_starts(const settings *set, model *m, failure *why) {
    const ode_system *s = m->typed->system;
    for (int id = 0; id < set->parameter_count; id++) {
        const char *name = set->names[id];
        const int variable = system_find_start(s, name);
        if (!set->position[id] || id == PARAMETER_NOISE)
            continue;
        if (!system_takes(s, name))
            return refuse_unused(s, name, why);
        if (variable >= 0 && m->start_of[variable] != NO_PARAMETER)
            return REFUSE(why, "%s and %s both set the start of %s",
                          set->names[m->start_of[variable]], name, s->variables[variable].name);
        if (variable >= 0 && system_find_constant(s, name) >= 0 && set->parameters[id].count > 1)
            return REFUSE(
                why, "%s is both a swept start and a constant of the equation; rename the constant",
                name);
        if (variable >= 0)
            m->start_of[variable] = id;
    }
    return true;
}

static bool bind_angles(const char *list, model *m, failure *why) {
    char *copy = strdup(list), *rest = copy;
    bool ok = copy || NO_MEMORY(why);
    while (ok && rest) {
        const char *name = text_trim(strsep(&rest, ","));
        const int variable = system_find_variable(m->typed->system, name);
        ok = variable >= 0 || REFUSE(why, "--angle %.60s: the equation has no such variable", name);
        m->angles |= ok ? 1 << variable : 0;
    }
    free(copy);
    return ok;
}

bool typed_bind(plan *p, failure *why) {
    const settings *set = p->settings;
    model *m = &p->model;
    typed_model *t = m->typed = calloc(1, sizeof *t);
    if (!t)
        return NO_MEMORY(why);
    ode_system *s = t->system = system_create(set->equation, why);
    bool ok = s != NULL;
    for (int k = 0; ok && k < s->constant_count; k++)
        ok = bind_constant(set, t, k, why);
    if (!ok)
        return FAIL_AT(why, "--equation: ");
    m->dimension = s->dimension;
    m->flow = s->time_place < 0 || system_find_constant(s, options[PARAMETER_OMEGA].name) < 0;
    t->time = graph_leaf(&s->graph, OP_TIME, 0);
    for (int i = 0; i < s->dimension; i++) {
        m->variables[i] = s->variables[i].name;
        m->start_of[i] = NO_PARAMETER;
        t->state[i] = graph_leaf(&s->graph, OP_STATE, i);
    }
    return bind_starts(set, m, why) && (!set->angles || bind_angles(set->angles, m, why));
}

void typed_free(typed_model *t) {
    if (t) {
        system_destroy(t->system);
        free(t->code.header);
        free(t->coefficient_schedule);
        free(t->rate_schedule);
    }
    free(t);
}
