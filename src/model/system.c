#include "model/system.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/derive.h"

#define MISTAKE(s, place, ...) (parse_refuse((s)->text, place, why, __VA_ARGS__), false)

typedef struct {
    ode_system *system;
    const syntax *syntax;
    expression meaning[MAX_SYMBOLS]; /* NO_NODE for a derivative that is being defined */
    int misplaced;                   /* such a symbol that was met in an expression, or -1 */
} resolver;

int system_find_variable(const ode_system *s, const char *name) {
    const size_t length = strcspn(name, "'");
    for (int i = 0; i < s->dimension; i++) {
        const state_variable *v = &s->variables[i];
        if (strcmp(v->name, name) == 0 ||
            (v->is_velocity && strcmp(name + length, "'") == 0 && strlen(v->name) == length + 1 &&
             strncmp(v->name + 1, name, length) == 0))
            return i;
    }
    return -1;
}

int system_find_constant(const ode_system *s, const char *name) {
    for (int i = 0; i < s->constant_count; i++)
        if (strcmp(s->constants[i].name, name) == 0)
            return i;
    return -1;
}

bool system_takes(const ode_system *s, const char *name) {
    return system_find_constant(s, name) >= 0 || system_find_start(s, name) >= 0;
}

void system_suggest(const ode_system *s, suggestion *to) {
    for (int k = 0; k < s->constant_count; k++)
        suggest(to, s->constants[k].name);
    for (int i = 0; i < s->dimension; i++) {
        short_text start;
        snprintf(start.text, sizeof start.text, "%s0", s->variables[i].name);
        suggest(to, start.text);
    }
}

int system_lone_velocity(const ode_system *s) {
    int found = -1, count = 0;
    for (int i = 0; i < s->dimension; i++)
        if (s->variables[i].is_velocity)
            found = i, count++;
    return count == 1 ? found : -1;
}

int system_find_start(const ode_system *s, const char *name) {
    for (int i = 0; i < s->dimension; i++) {
        const size_t length = strlen(s->variables[i].name);
        if (strncmp(name, s->variables[i].name, length) == 0 && strcmp(name + length, "0") == 0)
            return i;
    }
    return strcmp(name, "v0") == 0 ? system_lone_velocity(s) : -1;
}

static bool add_variable(ode_system *s, const char *name, bool is_velocity, int place,
                         failure *why) {
    state_variable v = {.is_velocity = is_velocity};
    snprintf(v.name, sizeof v.name, "%s%s", is_velocity ? "d" : "", name);
    const int earlier = system_find_variable(s, v.name);
    if (strcmp(name, "t") == 0)
        return MISTAKE(s, place, "t is the time, and cannot be a variable");
    if (earlier >= 0 && (is_velocity || s->variables[earlier].is_velocity))
        return MISTAKE(s, place, "%s is defined twice: it also names the derivative of %s", v.name,
                       v.name + 1);
    if (earlier >= 0)
        return MISTAKE(s, place, "%s is defined twice", name);
    if (s->dimension == MAX_DIM)
        return MISTAKE(s, place, "the state is over the limit of %d variables", MAX_DIM);
    s->variables[s->dimension++] = v;
    return true;
}

static bool declare_variables(ode_system *s, const syntax *parsed, failure *why) {
    s->second_order = true;
    for (const statement *t = parsed->statements; t < parsed->statements + parsed->statement_count;
         t++) {
        const symbol *defined = &parsed->symbols[t->defined];
        s->second_order = s->second_order && defined->primes == 2;
        for (int order = 0; order < defined->primes; order++)
            if (!add_variable(s, defined->name, order == 1, t->defined_place, why))
                return false;
    }
    return true;
}

static bool resolve_symbol(ode_system *s, const symbol *name, expression *meaning, failure *why) {
    const int found = system_find_variable(s, name->name), variable = found + name->primes;
    if (found >= 0) {
        const bool in_state = name->primes == 0 || (name->primes == 1 && variable < s->dimension &&
                                                    s->variables[variable].is_velocity);
        *meaning = in_state ? graph_leaf(&s->graph, OP_STATE, variable) : NO_NODE;
    } else if (name->primes > 0) {
        return MISTAKE(s, name->place, "unknown variable %s: no equation defines it", name->name);
    } else if (strcmp(name->name, "t") == 0) {
        *meaning = graph_leaf(&s->graph, OP_TIME, 0);
        s->time_place = name->place;
    } else if (s->constant_count == MAX_CONSTANTS) {
        return MISTAKE(s, name->place, "the constants are over the limit of %d", MAX_CONSTANTS);
    } else {
        *meaning = graph_leaf(&s->graph, OP_PARAMETER, s->constant_count);
        s->constants[s->constant_count++] = *name;
    }
    return true;
}

static expression meaning_of(void *user, expression leaf) {
    resolver *r = user;
    const int i = r->system->graph.nodes[leaf].index;
    r->misplaced = r->meaning[i] == NO_NODE ? i : r->misplaced;
    return r->meaning[i] == NO_NODE ? ZERO : r->meaning[i];
}

/* Where the name next stands with just these primes, from `place` on. */
static int next_use(const char *text, int place, const symbol *name) {
    const size_t length = strlen(name->name);
    for (const char *at = text + place; (at = strstr(at, name->name)); at++)
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            strspn(at + length, "'") == (size_t)name->primes)
            return (int)(at - text);
    return name->place;
}

/* With the meanings of its symbols. Its text starts at `place`. */
static bool resolve(resolver *r, int place, expression *e, failure *why) {
    ode_system *s = r->system;
    *e = graph_substitute(&s->graph, *e, meaning_of, r);
    if (r->misplaced < 0)
        return true;
    const symbol *name = &r->syntax->symbols[r->misplaced];
    return MISTAKE(s, next_use(s->text, place, name),
                   "%s%.*s is not part of the state, and so cannot be used here; write out what it "
                   "equals",
                   name->name, name->primes, "''");
}

/* The statement solved for its derivative, in which it must be linear. */
static bool solve(resolver *r, const statement *t, expression *rate, failure *why) {
    ode_system *s = r->system;
    graph *g = &s->graph;
    const expression unknown = graph_leaf(g, OP_SYMBOL, t->defined);
    const expression balance = graph_subtract(g, t->right, t->left);
    const expression weight = graph_negate(g, derive(g, balance, unknown));
    if (!g->full && (weight == ZERO || derive(g, weight, unknown) != ZERO ||
                     derive_misses(g, balance, unknown)))
        return MISTAKE(s, t->defined_place, "the equation cannot be solved for this derivative");
    *rate = graph_divide(g, graph_replace(g, balance, unknown, ZERO), weight);
    return resolve(r, t->place, rate, why);
}

static bool check_numbers(const ode_system *s, int place, expression rate, failure *why) {
    expression *order = graph_schedule(&s->graph, &rate, 1);
    bool finite = true;
    for (const expression *at = order; at && *at != NO_NODE; at++)
        finite = finite && isfinite(s->graph.nodes[*at].number);
    free(order);
    return finite || MISTAKE(s, place, "a constant in this equation is not a finite number");
}

static bool resolve_event(resolver *r, const event_statement *t, event *e, failure *why) {
    ode_system *s = r->system;
    *e = (event){.when = t->when, .stops = t->count == 0};
    bool ok = resolve(r, t->place, &e->when.margin, why) &&
              check_numbers(s, t->place, e->when.margin, why);
    for (int k = 0; ok && k < e->when.count; k++)
        ok = resolve(r, t->place, &e->when.comparisons[k], why);
    if (ok && !graph_uses(&s->graph, e->when.margin, USES_STATE | USES_TIME))
        return MISTAKE(s, t->place + 1, "this condition never changes: it has no variable, nor t");
    for (int i = 0; i < s->dimension; i++)
        e->after[i] = graph_leaf(&s->graph, OP_STATE, i);
    for (int k = 0, done = 0; ok && k < t->count; k++) {
        const int place = t->resets[k].place;
        const expression target = r->meaning[s->graph.nodes[t->resets[k].target].index];
        if (target == NO_NODE || s->graph.nodes[target].op != OP_STATE)
            return MISTAKE(s, place,
                           "an event can only set a variable of the state; to change a constant "
                           "such as k, give it the equation k' = 0");
        const int i = s->graph.nodes[target].index;
        if (done >> i & 1)
            return MISTAKE(s, place, "this event sets %s twice", s->variables[i].name);
        done |= 1 << i, e->after[i] = t->resets[k].value;
        ok = resolve(r, place, &e->after[i], why) && check_numbers(s, place, e->after[i], why);
    }
    return ok;
}

static bool find_laws(ode_system *s, const syntax *parsed, failure *why) {
    resolver r = {.system = s, .syntax = parsed, .misplaced = -1};
    for (int i = 0; i < parsed->symbol_count; i++)
        if (!resolve_symbol(s, &parsed->symbols[i], &r.meaning[i], why))
            return false;
    expression *rate = s->rates;
    for (const statement *t = parsed->statements; t < parsed->statements + parsed->statement_count;
         t++) {
        if (parsed->symbols[t->defined].primes == 2) {
            *rate = graph_leaf(&s->graph, OP_STATE, (int)(rate - s->rates) + 1);
            rate++;
        }
        if (!solve(&r, t, rate, why) || !check_numbers(s, t->defined_place, *rate++, why))
            return false;
    }
    for (; s->event_count < parsed->event_count; s->event_count++)
        if (!resolve_event(&r, &parsed->events[s->event_count], &s->events[s->event_count], why))
            return false;
    return true;
}

typedef struct {
    parser parser;
    ode_system *system;
} condition_parser;

static bool take_known_name(parser *p, const symbol *name, expression *result) {
    ode_system *s = ((condition_parser *)p)->system;
    const int constant = name->primes ? -1 : system_find_constant(s, name->name);
    short_text spelt;
    snprintf(spelt.text, sizeof spelt.text, "%s%.*s", name->name, name->primes, "''");
    const int variable = system_find_variable(s, spelt.text);
    const bool time = strcmp(spelt.text, "t") == 0;
    if (constant < 0 && variable < 0 && !time)
        return REFUSE(p->why, "the equation has no variable or constant %s%s", spelt.text,
                      name->primes ? "; for a variable's turning points write max:x or min:x" : "");
    if (constant < 0 && variable < 0 && s->time_place < 0)
        return REFUSE(p->why, "t can stand here only if the equation has it too");
    *result = variable >= 0   ? graph_leaf(p->graph, OP_STATE, variable)
              : constant >= 0 ? graph_leaf(p->graph, OP_PARAMETER, constant)
                              : graph_leaf(p->graph, OP_TIME, 0);
    return true;
}

bool system_parse_condition(ode_system *s, const char *text, condition *out, failure *why) {
    condition_parser c = {{text, text, why, &s->graph, take_known_name, 0, 0}, s};
    return parse_condition(&c.parser, out) &&
           (!parse_peek(&c.parser) || parse_refuse_leftover(&c.parser));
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
        s->trace = graph_add(g, s->trace, s->jacobian[i][i]);
    }
}

bool system_check_size(const ode_system *s, failure *why) {
    return !s->graph.full ||
           REFUSE(why, "the equations and their derivatives are over the limit of %d operations",
                  s->graph.count);
}

ode_system *system_create(const char *text, failure *why) {
    ode_system *s = calloc(1, sizeof *s);
    syntax *parsed = malloc(sizeof *parsed);
    bool ok =
        (s && parsed && (s->text = strdup(text)) && graph_create(&s->graph)) || NO_MEMORY(why);
    if (ok)
        s->time_place = -1;
    ok = ok && parse_equations(s->text, &s->graph, parsed, why) &&
         declare_variables(s, parsed, why) && find_laws(s, parsed, why);
    if (ok)
        system_differentiate(s);
    free(parsed);
    if (ok && system_check_size(s, why))
        return s;
    system_destroy(s);
    return NULL;
}

void system_destroy(ode_system *s) {
    if (s) {
        graph_free(&s->graph);
        free(s->text);
    }
    free(s);
}
