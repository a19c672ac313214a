#include "model/measures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "expr/derive.h"
#include "expr/functions.h"
#include "expr/logic.h"
#include "model/delays.h"

#define MISTAKE READING_MISTAKE

enum { HIGHEST_HARMONIC = 64 };

typedef struct {
    ode_system *system;
    measure_list *list; /* NULL for a spectrum */
    scope earlier;      /* measures, which later ones may use */
    bool overfull;
} reader;

static int place_among(reader *r, statistic_kind kind, expression e) {
    statistic_set *all = &r->system->statistics;
    int k = 0;
    while (k < all->count[kind] && all->of[kind][k] != e)
        k++;
    r->overfull = r->overfull || k == MAX_OF_A_KIND;
    if (r->overfull)
        return 0;
    all->of[kind][k] = e, all->count[kind] += k == all->count[kind];
    return k;
}

static expression statistic(reader *r, statistic_kind kind, expression e) {
    const int k = place_among(r, kind == OF_FIRST ? OF_COUNT : kind, e);
    return graph_leaf(&r->system->graph, OP_STATISTIC, statistic_index(kind, k));
}

/* Each of these builds a statistic of e; `phase` is k omega t. */
typedef expression builder(reader *r, graph *g, expression e, expression phase);

static expression square(graph *g, expression e) {
    return graph_multiply(g, e, e);
}

static expression mean_of(reader *r, graph *g, expression e, expression phase) {
    (void)g, (void)phase;
    return statistic(r, OF_MEAN, e);
}

static expression rms_of(reader *r, graph *g, expression e, expression phase) {
    return graph_call(g, FUNCTION_SQRT, mean_of(r, g, square(g, e), phase));
}

static expression std_of(reader *r, graph *g, expression e, expression phase) {
    const expression shift = graph_leaf(g, OP_MOMENT, MOMENT_SHIFTS + place_among(r, OF_SHIFT, e));
    const expression rest = graph_subtract(g, e, shift), mean = mean_of(r, g, rest, phase);
    const expression variance =
        graph_subtract(g, mean_of(r, g, square(g, rest), phase), square(g, mean));
    return graph_call(g, FUNCTION_SQRT, graph_call(g, FUNCTION_ABS, variance));
}

/* The largest |u| needs no kink to be located. */
static expression max_of(reader *r, graph *g, expression e, expression phase) {
    if (!graph_is_call(g, e, FUNCTION_ABS))
        return statistic(r, OF_PEAK, e);
    const expression u = g->nodes[e].operand[0], above = max_of(r, g, u, phase);
    return function_most(g, above, max_of(r, g, graph_negate(g, u), phase));
}

static expression min_of(reader *r, graph *g, expression e, expression phase) {
    return graph_negate(g, max_of(r, g, graph_negate(g, e), phase));
}

#define PLAIN(name, kind)                                                                          \
    static expression name(reader *r, graph *g, expression e, expression phase) {                  \
        (void)g, (void)phase;                                                                      \
        return statistic(r, kind, e);                                                              \
    }
PLAIN(last_of, OF_LAST)
PLAIN(count_of, OF_COUNT)
PLAIN(first_of, OF_FIRST)

static expression along(reader *r, graph *g, expression e, int wave, expression phase) {
    return statistic(r, OF_MEAN, graph_multiply(g, e, graph_call(g, wave, phase)));
}

static expression harmonic_of(reader *r, graph *g, expression e, expression phase) {
    const expression cosine = square(g, along(r, g, e, FUNCTION_COS, phase));
    const expression sum = graph_add(g, cosine, square(g, along(r, g, e, FUNCTION_SIN, phase)));
    return graph_multiply(g, graph_number(g, 2), graph_call(g, FUNCTION_SQRT, sum));
}

static expression lag_of(reader *r, graph *g, expression e, expression phase) {
    const expression cosine = along(r, g, e, FUNCTION_COS, phase);
    return logic_find("atan2")->build(g,
                                      (expression[]){along(r, g, e, FUNCTION_SIN, phase), cosine});
}

typedef struct {
    const char *name;
    builder *build;
    enum { OF_A_VALUE, OF_A_CONDITION, OF_A_HARMONIC } form;
} statistic_entry;

static const statistic_entry statistics[] = {{"mean", mean_of, OF_A_VALUE},
                                             {"rms", rms_of, OF_A_VALUE},
                                             {"std", std_of, OF_A_VALUE},
                                             {"min", min_of, OF_A_VALUE},
                                             {"max", max_of, OF_A_VALUE},
                                             {"last", last_of, OF_A_VALUE},
                                             {"harmonic", harmonic_of, OF_A_HARMONIC},
                                             {"lag", lag_of, OF_A_HARMONIC},
                                             {"count", count_of, OF_A_CONDITION},
                                             {"first", first_of, OF_A_CONDITION}};

static const statistic_entry *find_statistic(const char *name) {
    for (size_t i = 0; i < COUNT_OF(statistics); i++)
        if (strcmp(name, statistics[i].name) == 0)
            return &statistics[i];
    return NULL;
}

static bool knows(const char *name) {
    return find_statistic(name) != NULL;
}

static bool resolve(ode_system *s, int place, expression *e) {
    return reading_resolve(s, IN_A_MEASURE, place, e) && reading_check_quiet(s, place, *e);
}

/* Of the kinds before `end`. */
static bool has_statistic(const graph *g, expression e, statistic_kind end) {
    expression *order = graph_schedule(g, &e, 1);
    bool found = false;
    for (const expression *at = order; at && *at != NO_NODE; at++)
        found = found ||
                (g->nodes[*at].op == OP_STATISTIC && g->nodes[*at].index < statistic_index(end, 0));
    free(order);
    return found;
}

static bool take_phase(reader *r, const symbol *call, expression *phase) {
    ode_system *s = r->system;
    parser *p = &s->reading->names.parser;
    graph *g = &s->graph;
    const symbol frequency = {.name = "omega", .place = call->place};
    expression k = ZERO, omega = ZERO;
    if (!parse_accept(p, ","))
        return MISTAKE(s, call->place, "%s takes the number of a harmonic too, as in %s(x, 1)",
                       call->name, call->name);
    if (!system_laws_use(s, frequency.name))
        return MISTAKE(s, call->place, "%s needs an equation whose frequency is called omega",
                       call->name);
    if (!parse_expression(p, &k) || !p->take_name(p, &frequency, &omega) ||
        !resolve(s, call->place, &k) || !resolve(s, call->place, &omega))
        return false;
    const bool fits =
        graph_is_number(g, k)
            ? g->nodes[k].number > 0 && g->nodes[k].number <= HIGHEST_HARMONIC
            : !graph_uses(g, k, USES_STATE | USES_TIME) && !has_statistic(g, k, STATISTIC_KINDS);
    r->list->highest_harmonic = fmax(r->list->highest_harmonic,
                                     graph_is_number(g, k) ? g->nodes[k].number : HIGHEST_HARMONIC);
    *phase = graph_multiply(g, graph_multiply(g, k, omega), graph_leaf(g, OP_TIME, 0));
    return fits ||
           MISTAKE(s, call->place, "the number of a harmonic is a constant above 0, and at most %d",
                   HIGHEST_HARMONIC);
}

/* min and max of two are the usual functions. */
static bool take_statistic(void *user, const symbol *call, expression *result) {
    reader *r = user;
    ode_system *s = r->system;
    parser *p = &s->reading->names.parser;
    graph *g = &s->graph;
    const statistic_entry *wanted = find_statistic(call->name);
    condition when = {0};
    expression *e = &when.margin, second = ZERO;
    if (!(wanted->form == OF_A_CONDITION ? parse_condition(p, &when) : parse_logic(p, e)))
        return false;
    if ((wanted->build == min_of || wanted->build == max_of) && parse_accept(p, ",")) {
        const bool ok = parse_logic(p, &second);
        *result = (wanted->build == min_of ? function_least : function_most)(g, *e, second);
        return ok;
    }
    if (!r->list || has_statistic(g, *e, STATISTIC_KINDS))
        return MISTAKE(
            s, call->place,
            "a statistic of the whole run cannot stand within another, or in a spectrum");
    if (!resolve(s, call->place, e) ||
        (wanted->form == OF_A_HARMONIC && !take_phase(r, call, &second)))
        return false;
    *result = wanted->build(r, g, *e, second);
    return !r->overfull ||
           MISTAKE(s, call->place, "the statistics of this kind are over the limit of %d",
                   MAX_OF_A_KIND);
}

static bool take_measure(reader *r, measure_list *list) {
    ode_system *s = r->system;
    names *n = &s->reading->names;
    parser *p = &n->parser;
    const int place = names_place(n);
    if (list->count == MAX_MEASURES)
        return MISTAKE(s, place, "the measures are over the limit of %d", MAX_MEASURES);
    measure_entry *m = &list->at[list->count];
    if (!parse_name(p, &m->name) || m->name.primes > 0 || *m->name.name == '_' ||
        !parse_accept(p, "="))
        return MISTAKE(s, place, "a measure starts with its name, as in \"power = mean(x'^2)\"");
    for (int k = 0; k < list->count; k++)
        if (strcmp(list->at[k].name.name, m->name.name) == 0)
            return MISTAKE(s, place, "two measures are called %s", m->name.name);
    const int start = names_place(n);
    if (!parse_logic(p, &m->value) ||
        !(ends_statement(parse_peek(p)) || parse_refuse_leftover(p)) ||
        !resolve(s, start, &m->value))
        return false;
    for (int k = 0; k < s->statistics.count[OF_LAST]; k++)
        if (!delays_check_present(s, start, s->statistics.of[OF_LAST][k]))
            return false;
    snprintf(m->text, sizeof m->text, "%.*s", names_place(n) - start, n->text + start);
    m->has_mean = has_statistic(&s->graph, m->value, OF_MEAN + 1), list->count++;
    const bool is_free = system_find_variable(s, m->name.name) < 0 &&
                         !system_takes(s, m->name.name) && !system_defines(s, m->name.name) &&
                         strcmp(m->name.name, "t") != 0 && !parse_is_reserved(m->name.name, false);
    if (is_free && r->earlier.count < MAX_LOCALS - 2) /* which leaves room for sums */
        names_add_local(n, &r->earlier, &m->name, m->value);
    return !graph_uses(&s->graph, m->value, USES_STATE | USES_TIME) ||
           MISTAKE(s, start,
                   "a measure is one number for the whole run; put what changes into mean(), "
                   "max(), last() or the like");
}

bool measures_read(ode_system *s, const char *text, measure_list *out, failure *why) {
    names *n = &s->reading->names;
    reader r = {.system = s, .list = out};
    bool ok = names_turn_to(n, text, why);
    n->locals = &r.earlier;
    n->further = (further_calls){knows, take_statistic, &r};
    for (char c; ok && (c = parse_peek(&n->parser)) != '\0';)
        if (ends_statement(c))
            n->parser.at++;
        else
            ok = take_measure(&r, out);
    n->further = (further_calls){0}, n->locals = NULL;
    return ok && system_check_size(s, why);
}

bool measures_read_signal(ode_system *s, const char *text, failure *why) {
    names *n = &s->reading->names;
    reader r = {.system = s};
    expression *e = s->statistics.of[OF_SAMPLES];
    bool ok = names_turn_to(n, text, why);
    const int place = ok ? names_place(n) : 0;
    n->further = (further_calls){knows, take_statistic, &r};
    ok = ok && parse_logic(&n->parser, e) &&
         (!parse_peek(&n->parser) || parse_refuse_leftover(&n->parser)) &&
         reading_resolve(s, AMONG_THE_KNOWN, place, e) && reading_check_quiet(s, place, *e);
    n->further = (further_calls){0};
    s->statistics.count[OF_SAMPLES] = ok;
    return ok && (graph_uses(&s->graph, *e, USES_STATE | USES_TIME) ||
                  MISTAKE(s, place, "this never changes: it has no variable"));
}

typedef struct {
    graph *graph;
    variable_set angles;
    const ode_system *system;
} wrapping;

static bool is_wave(const graph *g, expression e) {
    return graph_is_call(g, e, FUNCTION_SIN) || graph_is_call(g, e, FUNCTION_COS) ||
           graph_is_call(g, e, FUNCTION_TAN);
}

/* A wave of whole multiples of the angles does not feel their turns. A delayed angle loses as many
 * as the present one. */
static expression wrap_angle(void *user, expression old, expression e) {
    const wrapping *w = user;
    graph *g = w->graph;
    bool blind = is_wave(g, old);
    for (int i = 0; blind && i < MAX_DIM; i++) {
        const expression multiple =
            w->angles >> i & 1 ? derive(g, g->nodes[old].operand[0], graph_leaf(g, OP_STATE, i))
                               : ZERO;
        blind = graph_is_number(g, multiple) &&
                g->nodes[multiple].number == floor(g->nodes[multiple].number);
    }
    const int lag = g->nodes[old].op == OP_STATE ? g->nodes[old].index - w->system->dimension : 0;
    if (g->nodes[old].op != OP_STATE || lag >= w->system->lagged_count)
        return blind ? old : e;
    const int variable = lag < 0 ? g->nodes[old].index : w->system->lagged[lag].variable;
    if (!(w->angles >> variable & 1))
        return e;
    const expression present = graph_leaf(g, OP_STATE, variable);
    const expression turn = graph_number(g, FULL_TURN);
    const expression turns = graph_add(g, graph_divide(g, present, turn), graph_number(g, 0.5));
    return graph_subtract(g, e, graph_multiply(g, turn, logic_find("floor")->build(g, &turns)));
}

void measures_wrap_angles(ode_system *s, variable_set angles) {
    for (statistic_kind kind = 0; kind < OF_LAST; kind++)
        graph_rewrite(&s->graph, s->statistics.of[kind], (size_t)s->statistics.count[kind],
                      wrap_angle, &(wrapping){&s->graph, angles, s});
}

static expression drop_tone(void *user, expression old, expression e) {
    graph *g = user;
    const expression t = graph_leaf(g, OP_TIME, 0), phase = g->nodes[e].operand[0];
    const bool is_tone = is_wave(g, e) && graph_uses(g, e, USES_TIME) &&
                         !derive_misses(g, phase, t) &&
                         !graph_uses(g, derive(g, phase, t), USES_TIME | USES_STATE);
    (void)old;
    return is_tone ? graph_leaf(g, OP_MOMENT, MOMENT_TIME) : e;
}

bool measures_schedule(ode_system *s, measure_list *list) {
    for (statistic_kind kind = OF_MEAN; kind <= OF_PEAK; kind++)
        for (int k = 0; k < s->statistics.count[kind]; k++) {
            expression rest = s->statistics.of[kind][k];
            graph_rewrite(&s->graph, &rest, 1, drop_tone, &s->graph);
            list->in_tones[kind] |= (uint64_t)!graph_uses(&s->graph, rest, USES_TIME) << k;
        }
    expression values[MAX_MEASURES] = {0};
    for (int k = 0; k < list->count; k++)
        values[k] = list->at[k].value;
    list->value_schedule = graph_schedule(&s->graph, values, MAX_MEASURES);
    list->statistic_schedule =
        graph_schedule(&s->graph, s->statistics.of[0], (size_t)STATISTIC_KINDS * MAX_OF_A_KIND);
    return list->value_schedule && list->statistic_schedule;
}

void measures_free(measure_list *list) {
    free(list->value_schedule);
    free(list->statistic_schedule);
}

/* The kinks of a margin only join its comparisons. */
static bool has_switch(const graph *g, statistic_kind kind, expression e, int uses) {
    expression *order = graph_schedule(g, &e, 1);
    bool found = false;
    for (const expression *at = order; at && *at != NO_NODE; at++)
        found = found || (graph_uses(g, *at, uses) &&
                          (graph_is_call(g, *at, FUNCTION_SIGN) ||
                           (kind != OF_COUNT && (graph_is_call(g, *at, FUNCTION_GATE) ||
                                                 graph_is_call(g, *at, FUNCTION_ABS)))));
    free(order);
    return found;
}

bool measures_have_switches(const ode_system *s) {
    bool found = false;
    for (statistic_kind kind = OF_MEAN; kind <= OF_COUNT; kind++)
        for (int k = 0; k < s->statistics.count[kind]; k++)
            found = found ||
                    has_switch(&s->graph, kind, s->statistics.of[kind][k], USES_STATE | USES_TIME);
    return found;
}

bool statistic_switches_in_time(const ode_system *s, statistic_kind kind, int k) {
    return has_switch(&s->graph, kind, s->statistics.of[kind][k], USES_TIME);
}
