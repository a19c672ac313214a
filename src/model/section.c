#include "model/section.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/derive.h"
#include "expr/functions.h"

/* max:NAME, min:NAME or NAME=VALUE. */
static bool parse_section(const ode_system *s, char *text, section *out, failure *why) {
    const bool highest = strncmp(text, "max:", 4) == 0,
               turn = highest || strncmp(text, "min:", 4) == 0;
    char *level = turn ? NULL : text;
    const char *name = text_trim(turn ? text + 4 : strsep(&level, "="));
    *out = (section){.kind = highest ? AT_MAXIMA
                             : turn  ? AT_MINIMA
                                     : ON_A_PLANE,
                     .variable = system_find_variable(s, name)};
    if (!turn && !level)
        return REFUSE(why, "write a plane as z=27, the turning points as max:x or min:x, or a "
                           "condition as \"x < 5\"");
    if (out->variable < 0 && !turn && strpbrk(name, "(+-*/^"))
        return REFUSE(why,
                      "a plane is that of one variable; write a condition, as in \"%.60s > %.60s\"",
                      name, text_trim(level));
    if (out->variable < 0)
        return REFUSE(why, "the equation has no variable %.60s", name);
    if (!turn && system_find_variable(s, level = text_trim(level)) >= 0)
        return REFUSE(why, "a plane lies at a number; write a condition, as in \"%s > %s\"", name,
                      level);
    return turn || parse_value(level, &out->level, why);
}

static bool parse_crossing(ode_system *s, const char *text, section *out, failure *why) {
    condition when;
    if (!system_parse_condition(s, text, &when, why))
        return false;
    *out = (section){.kind = ON_A_CONDITION, .margin = when.margin, .watched = when};
    phrase_add(&out->words, "%s", text);
    for (int i = 0; i < s->dimension; i++)
        out->involved |= (variable_set)(derive(&s->graph, when.margin,
                                               graph_leaf(&s->graph, OP_STATE, i)) != ZERO)
                         << i;
    return graph_uses(&s->graph, when.margin, USES_STATE | USES_TIME) ||
           REFUSE(why, "this condition never changes: it has no variable");
}

/* A variable that an event resets may have no maxima. Nor has an angle that rotates; its velocity
 * has, and without one it passes through 0. */
static section usual_section(ode_system *s, variable_set angles) {
    const bool has_velocity = s->dimension > 1 && s->variables[1].is_velocity;
    for (const event *e = s->events; e < s->events + s->event_count; e++)
        if (e->after[0] != graph_leaf(&s->graph, OP_STATE, 0))
            return (section){.kind = AT_AN_EVENT, .margin = e->when.margin};
    if (!(angles & 1))
        return (section){.kind = AT_MAXIMA};
    return (section){.kind = has_velocity ? AT_MAXIMA : ON_A_PLANE, .variable = has_velocity};
}

static condition watch_plane(graph *g, const section *plane, variable_set angles) {
    const expression gap =
        graph_subtract(g, graph_leaf(g, OP_STATE, plane->variable), graph_number(g, plane->level));
    return (condition){
        .count = 1,
        .comparisons = {angles >> plane->variable & 1 ? graph_call(g, FUNCTION_SIN, gap) : gap}};
}

bool section_choose(section *out, ode_system *s, variable_set angles, const char *text,
                    failure *why) {
    *out = usual_section(s, angles);
    if (!text)
        return true;
    char *copy = strdup(text);
    const bool ok = (copy || NO_MEMORY(why)) &&
                    ((strpbrk(text, "<>") ? parse_crossing(s, text_trim(copy), out, why)
                                          : parse_section(s, copy, out, why)) ||
                     FAIL_AT(why, "--section %.60s: ", text));
    free(copy);
    if (ok && out->kind == ON_A_PLANE)
        out->watched = watch_plane(&s->graph, out, angles);
    return ok;
}

void section_see_both_ways(section *usual, ode_system *s, variable_set angles) {
    usual->either_way = usual->kind == ON_A_PLANE;
    if (usual->either_way)
        usual->watched = watch_plane(&s->graph, usual, angles);
}

expression section_function(const section *where, ode_system *s, variable_set angles, bool *wraps) {
    graph *g = &s->graph;
    const int i = where->variable;
    *wraps = false;
    if (where->kind == AT_MAXIMA || where->kind == AT_MINIMA)
        return where->kind == AT_MAXIMA ? graph_negate(g, s->rates[i]) : s->rates[i];
    if (where->either_way)
        return where->watched.comparisons[0];
    const expression rising =
        where->kind == ON_A_PLANE
            ? graph_subtract(g, graph_leaf(g, OP_STATE, i), graph_number(g, where->level))
            : graph_negate(g, where->margin);
    for (int k = 0; angles && k < s->dimension; k++) {
        const expression slope = derive(g, rising, graph_leaf(g, OP_STATE, k));
        *wraps = *wraps || (angles >> k & 1 && fabs(g->nodes[slope].number) == 1);
    }
    return *wraps ? graph_call(g, FUNCTION_WRAP, rising) : rising;
}
