/* From statements to variables, rates and events. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/derive.h"
#include "model/masses.h"
#include "model/reading.h"

#define MISTAKE READING_MISTAKE

typedef struct {
    outline outline;
    syntax syntax;
    int unknowns[MAX_DIM]; /* the symbol that each statement defines */
    mass_system masses;
} draft;

static bool add_variable(ode_system *s, const outline *from, const symbol *defined,
                         bool is_velocity) {
    state_variable v = {.is_velocity = is_velocity, .is_indexed = defined->stem > 0};
    snprintf(v.name, sizeof v.name, "%s%s", is_velocity ? "d" : "", defined->name);
    const int earlier = system_find_variable(s, v.name), place = defined->place;
    const definition *also = names_find(&s->reading->names, v.name, false);
    if (strcmp(defined->name, "t") == 0)
        return MISTAKE(s, place, "t is the time, and cannot be a variable");
    if (earlier >= 0 && (is_velocity || s->variables[earlier].is_velocity))
        return MISTAKE(s, place, "%s is defined twice: it also names the derivative of %s", v.name,
                       v.name + 1);
    if (earlier >= 0)
        return MISTAKE(s, place, "%s is defined twice", v.name);
    if (s->dimension == MAX_DIM)
        return MISTAKE(s, place, "the state is over the limit of %d variables", MAX_DIM);
    s->variables[s->dimension] = v;
    if (also)
        return MISTAKE(
            s, also->name.place, "%s is a %s of the state; its start is called %s%s", v.name,
            is_velocity ? "velocity" : "variable", system_start_name(s, s->dimension).text,
            from->count > from->equation_count ? ", and an event's resets are parted by commas"
                                               : "");
    s->dimension++;
    return true;
}

static bool declare_variables(ode_system *s, const outline *from) {
    names *n = &s->reading->names;
    s->second_order = true, s->iterated = *n->counter;
    for (const entry *e = from->at; e < from->at + from->count; e++) {
        if (e->is_event && s->iterated)
            return MISTAKE(s, (int)(e->at - n->text),
                           "a map has no events; choose its next value with if(), "
                           "or time an escape with --measure \"exit = first(x > 2)\"");
        s->second_order = s->second_order && (e->is_event || e->defined.primes == 2);
        for (int order = 0; order < e->defined.primes; order++)
            if (!add_variable(s, from, &e->defined, order == 1))
                return false;
    }
    n->dimension = s->dimension;
    return true;
}

static bool holds(const expression *schedule, expression leaf) {
    while (*schedule != NO_NODE && *schedule != leaf)
        schedule++;
    return *schedule == leaf;
}

/* As a row of the masses, for which it must be linear in the unknowns. */
static bool take_apart(ode_system *s, draft *d, int row) {
    graph *g = &s->graph;
    const statement *t = &d->syntax.statements[row];
    const expression balance = graph_subtract(g, t->right, t->left);
    expression *needed = graph_schedule(g, &balance, 1), *force = &d->masses.forces[row];
    expression present[MAX_DIM];
    int count = 0;
    bool linear = true, any = false;
    *force = balance, g->full = g->full || !needed;
    for (int k = 0; needed && k < d->masses.count; k++) {
        const expression unknown = graph_leaf(g, OP_SYMBOL, d->unknowns[k]);
        if (!holds(needed, unknown))
            continue;
        const expression mass = d->masses.masses[row][k] =
            graph_negate(g, derive(g, balance, unknown));
        present[count++] = unknown, any = any || mass != ZERO;
        for (int j = 0; j < count; j++)
            linear = linear && derive(g, mass, present[j]) == ZERO;
        linear = linear && !derive_misses(g, balance, unknown);
        *force = graph_replace(g, *force, unknown, ZERO);
    }
    free(needed);
    return g->full || (linear && any) ||
           MISTAKE(s, t->defined.place, "the equation cannot be solved for this derivative");
}

/* A map's next value may use those of other variables, which are then written out in it. */
static bool write_out_next(ode_system *s, draft *d, int row) {
    graph *g = &s->graph;
    statement *all = d->syntax.statements;
    const expression next = graph_leaf(g, OP_SYMBOL, d->unknowns[row]);
    if (graph_replace(g, all[row].right, next, ZERO) != all[row].right)
        return g->full ||
               MISTAKE(s, all[row].defined.place, "this next value is defined in terms of itself");
    for (int k = 0; k < d->masses.count; k++)
        d->masses.forces[k] = all[k].right = graph_replace(g, all[k].right, next, all[row].right);
    return all[row].left == next ||
           MISTAKE(s, all[row].place, "a next value stands alone on the left, as in x[n+1] = r*x");
}

static expression silence(void *user, expression leaf) {
    ode_system *s = user;
    int k = 0;
    if (s->graph.nodes[leaf].op != OP_NOISE)
        return leaf;
    while (k < s->noise_count && s->noises[k] != leaf)
        k++;
    if (k == s->noise_count && k < MAX_NOISES)
        s->noises[s->noise_count++] = leaf;
    return k < MAX_NOISES ? ZERO : leaf;
}

/* Takes the noise out of rate i, which must be linear in it. */
static bool set_noise_apart(ode_system *s, int i, int place) {
    graph *g = &s->graph;
    const expression whole = s->noisy_rates[i] = s->rates[i];
    if (!graph_uses(g, whole, USES_NOISE))
        return true;
    const expression quiet = graph_substitute(g, whole, silence, s);
    if (graph_uses(g, quiet, USES_NOISE))
        return MISTAKE(s, place, "the noises are over the limit of %d", MAX_NOISES);
    s->rates[i] = s->iterated ? whole : quiet;
    for (int k = 0; !s->iterated && k < s->noise_count; k++)
        if (graph_uses(g, derive(g, whole, s->noises[k]), USES_NOISE) ||
            derive_misses(g, whole, s->noises[k]))
            return MISTAKE(s, place,
                           "white noise has no value of its own, and can only be added, times a "
                           "factor, as in x' = -x + s*x*white(1)");
    return true;
}

static bool find_rates(ode_system *s, draft *d) {
    const statement *all = d->syntax.statements;
    const int count = d->masses.count = d->syntax.statement_count;
    bool ok = true;
    for (int k = 0; k < count; k++)
        d->unknowns[k] = names_symbol(&s->reading->names, &all[k].defined);
    for (int k = 0; ok && k < count; k++)
        ok = (s->iterated ? write_out_next : take_apart)(s, d, k);
    const int open =
        ok && !s->graph.full && !s->iterated ? masses_solve(&s->graph, &d->masses) : -1;
    if (open >= 0)
        return s->graph.full ||
               MISTAKE(
                   s, all[open].defined.place,
                   "the mass matrix is singular: the equations do not determine this derivative");
    for (int k = 0, i = 0; ok && k < count; k++, i++) {
        if (all[k].defined.primes == 2)
            s->noisy_rates[i] = s->rates[i] = graph_leaf(&s->graph, OP_STATE, i + 1), i++;
        s->rates[i] = d->masses.forces[k];
        ok = reading_resolve(s, IN_A_LAW, all[k].place, &s->rates[i]) &&
             reading_check_numbers(s, all[k].defined.place, s->rates[i]) &&
             set_noise_apart(s, i, all[k].place);
        if (d->unknowns[k] < MAX_SYMBOLS)
            s->reading->meanings[d->unknowns[k]] = s->rates[i];
    }
    return ok;
}

static bool resolve_whole(ode_system *s, int place, expression *e) {
    return reading_resolve(s, IN_A_LAW, place, e) && reading_check_numbers(s, place, *e) &&
           reading_check_quiet(s, place, *e);
}

/* The variable that a reset's target names, or -1. */
static int find_target(const ode_system *s, expression target) {
    const symbol *name = &s->reading->names.symbols[s->graph.nodes[target].index];
    short_text spelt;
    snprintf(spelt.text, sizeof spelt.text, "%s%.*s", name->name, name->primes, "''");
    return system_find_variable(s, spelt.text);
}

static bool resolve_event(ode_system *s, const event_statement *t, event *e) {
    *e = (event){.when = t->when, .stops = t->count == 0};
    bool ok = resolve_whole(s, t->place, &e->when.margin), done[MAX_DIM] = {0};
    for (int k = 0; ok && k < e->when.count; k++)
        ok = reading_resolve(s, IN_A_LAW, t->place, &e->when.comparisons[k]);
    if (ok && !graph_uses(&s->graph, e->when.margin, USES_STATE | USES_TIME) && !s->graph.full)
        return MISTAKE(s, t->place + 1, "this condition never changes: it has no variable, nor t");
    for (int i = 0; i < s->dimension; i++)
        e->after[i] = graph_leaf(&s->graph, OP_STATE, i);
    for (int k = 0; ok && k < t->count; k++) {
        const int place = t->resets[k].place, i = find_target(s, t->resets[k].target);
        if (i < 0)
            return MISTAKE(s, place,
                           "an event can only set a variable of the state; to change a constant "
                           "such as k, give it the equation k' = 0");
        if (done[i])
            return MISTAKE(s, place, "this event sets %s twice", s->variables[i].name);
        done[i] = true, e->after[i] = t->resets[k].value;
        ok = resolve_whole(s, place, &e->after[i]);
    }
    return ok;
}

bool laws_read(ode_system *s) {
    names *n = &s->reading->names;
    draft *d = allocated(calloc(1, sizeof *d), n->parser.why);
    bool ok = d && outline_make(n, &d->outline) && declare_variables(s, &d->outline) &&
              statements_read(n, &d->outline, &d->syntax) && find_rates(s, d);
    for (; ok && s->event_count < d->syntax.event_count; s->event_count++)
        ok = resolve_event(s, &d->syntax.events[s->event_count], &s->events[s->event_count]);
    free(d);
    return ok;
}
