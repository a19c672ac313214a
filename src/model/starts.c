/* The names of the starts, and the starts that the text defines. */
#include <stdio.h>
#include <string.h>

#include "expr/derive.h"
#include "model/reading.h"

#define MISTAKE READING_MISTAKE

enum { SPELLINGS = 3 };

short_text system_start_name(const ode_system *s, int variable) {
    const state_variable *v = &s->variables[variable];
    short_text name;
    snprintf(name.text, sizeof name.text, "%s%s0", v->name, v->is_indexed ? "_" : "");
    return name;
}

/* x0, x_0 and v0, of which the last is empty unless it is a lone velocity. */
static short_text spell(const ode_system *s, int variable, int way) {
    const state_variable *v = &s->variables[variable];
    short_text name = way == 0 ? system_start_name(s, variable) : (short_text){0};
    if (way == 1)
        snprintf(name.text, sizeof name.text, "%s_0", v->name);
    if (way == 2 && v->is_velocity && system_lone_velocity(s) == variable)
        snprintf(name.text, sizeof name.text, "v0");
    return name;
}

bool system_laws_use(const ode_system *s, const char *name) {
    const definition *d = names_find(&s->reading->names, name, false);
    const int k = system_find_constant(s, name);
    return (d && d->in_laws) || (k >= 0 && k < s->reading->law_constants);
}

static bool has_other_start(const ode_system *s, int variable) {
    const short_text name = spell(s, variable, 1);
    return (system_defines(s, name.text) || names_is_given(&s->reading->names, name.text)) &&
           !system_laws_use(s, name.text);
}

/* A constant called x0 is the start of x as well, unless x_0 is that. The name x_0 is either a
 * constant or the start. */
int system_find_start(const ode_system *s, const char *name) {
    names *n = &s->reading->names;
    for (int way = 0; *name && name[strlen(name) - 1] == '0' && way < SPELLINGS; way++)
        for (int i = 0; i < s->dimension; i++)
            if (names_match(n, name, spell(s, i, way).text)) {
                const definition *d = names_find(n, name, false);
                const bool yields =
                    way == 1 || n->given.xppaut || (d && d->moves) || has_other_start(s, i);
                return yields && system_laws_use(s, name) ? -1 : i;
            }
    return -1;
}

static bool is_given(const ode_system *s, int variable) {
    bool given = false;
    for (int way = 0; way < SPELLINGS; way++) {
        const short_text name = spell(s, variable, way);
        given = given || (system_find_start(s, name.text) == variable &&
                          names_is_given(&s->reading->names, name.text));
    }
    return given;
}

static bool claim(ode_system *s, definition *d, definition **starts) {
    const int i = d->is_function ? -1 : system_find_start(s, d->name.name);
    bool moves = false;
    if (i < 0)
        return true;
    if (starts[i])
        return MISTAKE(s, d->name.place, "%s and %s both set the start of %s", starts[i]->name.name,
                       d->name.name, s->variables[i].name);
    starts[i] = d, d->replaced = d->replaced || (is_given(s, i) && !d->in_laws);
    return names_probe(&s->reading->names, d, &moves) &&
           (!moves ||
            MISTAKE(s, d->name.place, "a start can use only constants and other starts, such as %s",
                    system_start_name(s, i == 0 ? s->dimension - 1 : 0).text));
}

/* A velocity without a start of its own has the slope of its position's history. */
static void follow_history(ode_system *s, int i) {
    graph *g = &s->graph;
    const expression position = s->starts[i - 1];
    if (s->variables[i].is_velocity && position != NO_NODE && graph_uses(g, position, USES_TIME))
        s->starts[i] = derive(g, position, graph_leaf(g, OP_TIME, 0)),
        s->start_names[i] = s->start_names[i - 1];
}

bool starts_read(ode_system *s) {
    names *n = &s->reading->names;
    definition *starts[MAX_DIM] = {0};
    bool ok = true;
    s->reading->law_constants = s->constant_count;
    for (definition *d = n->definitions; d < n->definitions + n->definition_count; d++)
        d->in_laws = d->used;
    for (definition *d = n->definitions; ok && d < n->definitions + n->definition_count; d++)
        ok = claim(s, d, starts);
    for (int i = 0; ok && i < s->dimension; i++) {
        s->starts[i] = NO_NODE;
        if (!starts[i] || is_given(s, i))
            continue;
        s->start_names[i] = starts[i]->name.name;
        ok = names_expand(n, starts[i], &s->starts[i]) &&
             reading_resolve(s, IN_A_START, starts[i]->name.place, &s->starts[i]) &&
             reading_check_numbers(s, starts[i]->name.place, s->starts[i]);
    }
    for (int i = 1; ok && s->delay_count > 0 && i < s->dimension; i++)
        if (!starts[i] && !is_given(s, i))
            follow_history(s, i);
    s->usual_omega = n->usual_omega;
    return ok && (s->usual_omega == NO_NODE || reading_resolve(s, IN_A_START, 0, &s->usual_omega));
}
