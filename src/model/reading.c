#include "model/reading.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MISTAKE READING_MISTAKE

/* Where the name next stands with just these primes, from `place` on. */
static int next_use(const char *text, int place, const symbol *name) {
    const size_t length = strlen(name->name);
    for (const char *at = text + place; (at = strstr(at, name->name)); at++)
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            strspn(at + length, "'") == (size_t)name->primes)
            return (int)(at - text);
    return name->place;
}

/* A variable's highest derivative stands for its rate, once there is one. */
static expression derivative_of(ode_system *s, int variable, const symbol *name, expression leaf) {
    const bool second = variable + 1 < s->dimension && s->variables[variable + 1].is_velocity;
    const int order = s->variables[variable].is_velocity ? 0 : 1 + second;
    if (name->primes == 0 || name->primes < order)
        return graph_leaf(&s->graph, OP_STATE, variable + name->primes);
    return name->primes == order ? leaf : NO_NODE;
}

static bool add_constant(ode_system *s, const symbol *name, expression *meaning) {
    if (s->constant_count == MAX_CONSTANTS)
        return MISTAKE(s, name->place, "the constants are over the limit of %d", MAX_CONSTANTS);
    *meaning = graph_leaf(&s->graph, OP_PARAMETER, s->constant_count);
    s->constants[s->constant_count++] = *name;
    return true;
}

static bool resolve_symbol(ode_system *s, name_use use, int i) {
    const symbol *name = &s->reading->names.symbols[i];
    expression *meaning = &s->reading->meanings[i];
    const int variable = system_find_variable(s, name->name);
    const int started = use == IN_A_START ? system_find_start(s, name->name) : -1;
    const bool is_time = strcmp(name->name, "t") == 0 && name->primes == 0;
    if (variable >= 0)
        *meaning = derivative_of(s, variable, name, graph_leaf(&s->graph, OP_SYMBOL, i));
    else if (is_time && use >= IN_A_MEASURE)
        *meaning = graph_leaf(&s->graph, OP_TIME, 0);
    else if (use == AMONG_THE_KNOWN)
        return MISTAKE(s, name->place, "the equation has no variable or constant %s", name->name);
    else if (name->primes > 0)
        return MISTAKE(s, name->place, "unknown variable %s: no equation defines it", name->name);
    else if (is_time)
        *meaning = graph_leaf(&s->graph, OP_TIME, 0), s->time_place = name->place;
    else if (started >= 0)
        *meaning = graph_leaf(&s->graph, OP_STATE, started);
    else
        return add_constant(s, name, meaning);
    return true;
}

typedef struct {
    ode_system *system;
    int misplaced; /* a symbol without a meaning that was met, or -1 */
} resolver;

static expression meaning_of(void *user, expression leaf) {
    resolver *r = user;
    const node *n = &r->system->graph.nodes[leaf];
    const expression meaning = n->op == OP_SYMBOL ? r->system->reading->meanings[n->index] : leaf;
    r->misplaced = meaning == NO_NODE ? n->index : r->misplaced;
    return meaning == NO_NODE ? ZERO : meaning;
}

bool reading_resolve(ode_system *s, name_use use, int place, expression *e) {
    system_reading *own = s->reading;
    for (; own->resolved < own->names.symbol_count; own->resolved++)
        if (!resolve_symbol(s, use, own->resolved))
            return false;
    resolver r = {s, -1};
    *e = graph_substitute(&s->graph, *e, meaning_of, &r);
    if (r.misplaced < 0)
        return true;
    const symbol *name = &own->names.symbols[r.misplaced];
    return MISTAKE(s, next_use(own->names.text, place, name),
                   "%s%.*s is not part of the state, and so cannot be used here; write out what it "
                   "equals",
                   name->name, name->primes, "''");
}

/* What lies behind a shield is a branch, which may never be taken. */
bool reading_check_numbers(ode_system *s, int place, expression e) {
    const graph *g = &s->graph;
    expression *order = graph_schedule(g, &e, 1);
    bool finite = isfinite(g->nodes[e].number);
    for (const expression *at = order; at && *at != NO_NODE; at++) {
        const node *n = &g->nodes[*at];
        for (int i = 0; n->op != OP_SHIELD && i < 3 && n->operand[i] != NO_NODE; i++)
            finite = finite && isfinite(g->nodes[n->operand[i]].number);
    }
    free(order);
    return finite || MISTAKE(s, place, "a constant in this equation is not a finite number");
}

bool reading_check_quiet(ode_system *s, int place, expression e) {
    return !graph_uses(&s->graph, e, USES_NOISE) ||
           MISTAKE(s, place, "white noise can stand only in a differential equation");
}
