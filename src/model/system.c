#include "model/system.h"

#include <stdlib.h>
#include <string.h>

#include "expr/derive.h"
#include "model/delays.h"

static bool is_called(const ode_system *s, const char *own, const char *name) {
    return names_match(&s->reading->names, own, name);
}

int system_find_variable(const ode_system *s, const char *name) {
    phrase velocity = {0};
    if (text_ends_with(name, "'"))
        phrase_add(&velocity, "d%.*s", (int)strlen(name) - 1, name);
    for (int i = 0; i < s->dimension; i++) {
        const state_variable *v = &s->variables[i];
        if (is_called(s, v->name, name) || (v->is_velocity && is_called(s, v->name, velocity.text)))
            return i;
    }
    return -1;
}

int system_find_constant(const ode_system *s, const char *name) {
    for (int i = 0; i < s->constant_count; i++)
        if (is_called(s, s->constants[i].name, name))
            return i;
    return -1;
}

bool system_takes(const ode_system *s, const char *name) {
    const names *n = &s->reading->names;
    bool is_size = false;
    for (int k = 0; k < n->size_count; k++)
        is_size = is_size || is_called(s, n->sizes[k].name, name);
    return is_size || system_find_constant(s, name) >= 0 || system_find_start(s, name) >= 0;
}

bool system_defines(const ode_system *s, const char *name) {
    return names_find(&s->reading->names, name, false) != NULL;
}

void system_list_names(const ode_system *s, void (*take)(void *user, const char *name),
                       void *user) {
    const names *n = &s->reading->names;
    for (int k = 0; k < s->constant_count; k++)
        take(user, s->constants[k].name);
    for (const definition *d = n->definitions; d < n->definitions + n->definition_count; d++)
        if (!d->is_function && !d->moves && d->used && !system_takes(s, d->name.name))
            take(user, d->name.name);
    for (int i = 0; i < s->dimension; i++)
        take(user, system_start_name(s, i).text);
}

static void offer(void *to, const char *name) {
    suggest(to, name);
}

void system_suggest(const ode_system *s, suggestion *to) {
    system_list_names(s, offer, to);
}

int system_lone_velocity(const ode_system *s) {
    int found = -1, count = 0;
    for (int i = 0; i < s->dimension; i++)
        if (s->variables[i].is_velocity)
            found = i, count++;
    return count == 1 ? found : -1;
}

bool system_parse_condition(ode_system *s, const char *text, condition *out, failure *why) {
    names *n = &s->reading->names;
    bool ok = names_turn_to(n, text, why);
    const int place = ok ? names_place(n) : 0;
    ok = ok && parse_condition(&n->parser, out) &&
         (!parse_peek(&n->parser) || parse_refuse_leftover(&n->parser)) &&
         reading_resolve(s, AMONG_THE_KNOWN, place, &out->margin) &&
         reading_check_quiet(s, place, out->margin);
    if (ok && s->time_place < 0 && graph_uses(&s->graph, out->margin, USES_TIME))
        return REFUSE(why, "t can stand here only if the equation has it too");
    for (int k = 0; ok && k < out->count; k++)
        ok = reading_resolve(s, AMONG_THE_KNOWN, place, &out->comparisons[k]);
    return ok;
}

/* A repetition may define a few more than are needed, as the springs of a chain. */
static bool is_in_use(const names *n, const definition *repeated) {
    for (const definition *d = n->definitions; d < n->definitions + n->definition_count; d++)
        if (d->used && d->body == repeated->body)
            return true;
    return false;
}

bool system_check_use(const ode_system *s, failure *why) {
    const names *n = &s->reading->names;
    for (const definition *d = n->definitions; d < n->definitions + n->definition_count; d++) {
        if (n->given.xppaut || is_in_use(n, d))
            continue;
        suggestion meant = {.wrong = d->name.name};
        system_suggest(s, &meant);
        const bool near = *meant.nearest.text && meant.distance < strlen(d->name.name);
        return parse_refuse(s->text, d->name.place, why, "%s is defined, but never used%s%s%s",
                            d->name.name, near ? "; did you mean " : "",
                            near ? meant.nearest.text : "", near ? "?" : "");
    }
    return true;
}

size_t system_laws(const ode_system *s, expression laws[MAX_LAWS]) {
    const size_t n = (size_t)s->dimension;
    size_t count = n;
    memcpy(laws, s->rates, n * sizeof *laws);
    for (const event *e = s->events; e < s->events + s->event_count; e++, count += 1 + n) {
        laws[count] = e->when.margin;
        memcpy(laws + count + 1, e->after, n * sizeof *laws);
    }
    return count;
}

void system_differentiate(ode_system *s) {
    graph *g = &s->graph;
    s->linear = s->event_count == 0, s->trace = ZERO;
    for (int i = 0; i < s->dimension; i++) {
        for (int k = 0; k < s->dimension; k++) {
            const expression variable = graph_leaf(g, OP_STATE, k);
            s->jacobian[i][k] = derive(g, s->rates[i], variable);
            s->linear = s->linear && !graph_uses(g, s->jacobian[i][k], USES_STATE) &&
                        !derive_misses(g, s->rates[i], variable);
        }
        for (int k = 0; k < s->lagged_count; k++) {
            const expression lagged = graph_leaf(g, OP_STATE, s->dimension + k);
            s->linear = s->linear && !graph_uses(g, derive(g, s->rates[i], lagged), USES_STATE) &&
                        !derive_misses(g, s->rates[i], lagged);
        }
        s->trace = graph_add(g, s->trace, s->jacobian[i][i]);
    }
}

bool system_check_size(const ode_system *s, failure *why) {
    if (s->graph.tangled)
        return REFUSE(why,
                      "written out, an expression is over the limit of %d terms or factors, or "
                      "of %d levels",
                      MAX_CHAIN, MAX_NESTING);
    return !s->graph.full ||
           REFUSE(why, "the equations and their derivatives are over the limit of %d operations",
                  s->graph.count);
}

ode_system *system_create(const char *text, const given_values *given, bool *counted,
                          failure *why) {
    ode_system *s = calloc(1, sizeof *s);
    if (!s || !(s->reading = calloc(1, sizeof *s->reading)) || !graph_create(&s->graph)) {
        system_destroy(s);
        return allocated(NULL, why);
    }
    names *n = &s->reading->names;
    s->time_place = -1, s->text = n->text;
    const bool ok = names_begin(n, text, &s->graph, given ? given : &(given_values){0}, why) &&
                    laws_read(s) && delays_read(s) && starts_read(s);
    if (ok)
        system_differentiate(s);
    if (counted)
        *counted = n->counted;
    if (system_check_size(s, why) && ok) /* a full graph may have caused another complaint */
        return s;
    system_destroy(s);
    return NULL;
}

void system_destroy(ode_system *s) {
    if (s) {
        graph_free(&s->graph);
        free(s->reading);
    }
    free(s);
}
