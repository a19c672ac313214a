/* Where an event bounces the orbit off a wall, the flights may shrink without end. The orbit then
 * rests on the wall, under the force that the bounces add up to (Nordmark and Piiroinen).
 *
 * The gap changes at the speed v, and v at the push a. A slow bounce moves the state along the
 * recoil W = (dR/dy - 1) grad v. So the rates at rest are f - a W / (W . grad v), while a < 0. */
#include "expr/derive.h"
#include "model/switches.h"

/* Fills the rows for the wall `gap`, and returns W . grad v. That is ZERO if it is no wall. */
static expression describe(ode_system *s, const event *e, expression gap, expression *rows) {
    graph *g = &s->graph;
    const int n = s->dimension;
    expression *normal = rows + CONTACT_VECTORS, *gradient = normal + n, *recoil = gradient + n;
    expression inertia = ZERO;
    rows[CONTACT_GAP] = gap;
    rows[CONTACT_SPEED] = switches_rate(s, gap);
    rows[CONTACT_PUSH] = switches_rate(s, rows[CONTACT_SPEED]);
    for (int i = 0; i < n; i++) {
        normal[i] = derive(g, gap, graph_leaf(g, OP_STATE, i));
        gradient[i] = derive(g, rows[CONTACT_SPEED], graph_leaf(g, OP_STATE, i));
    }
    for (int i = 0; i < n; i++) {
        const bool moved = normal[i] == ZERO && e->after[i] != graph_leaf(g, OP_STATE, i);
        recoil[i] = moved ? graph_negate(g, gradient[i]) : ZERO;
        for (int k = 0; moved && k < n; k++)
            recoil[i] = graph_add(
                g, recoil[i],
                graph_multiply(g, derive(g, e->after[i], graph_leaf(g, OP_STATE, k)), gradient[k]));
        if (recoil[i] != ZERO && gradient[i] != ZERO)
            inertia = graph_add(g, inertia, graph_multiply(g, recoil[i], gradient[i]));
    }
    return inertia;
}

static bool overlap(int n, const expression *a, const expression *b) {
    for (int i = 0; i < n; i++)
        if (a[i] != ZERO && b[i] != ZERO)
            return true;
    return false;
}

/* Whether the force of wall k acts on what another wall or a sliding switch holds. */
static bool disturbs_another(const switch_list *list, int events, int n, int k) {
    const expression *recoil = list->contacts[k] + CONTACT_VECTORS + n + n;
    for (int other = 0; other < list->count; other++) {
        const expression *surface = list->at[other].surface;
        if (other < events
                ? other != k && overlap(n, recoil, list->contacts[other] + CONTACT_VECTORS + n)
                : surface[SURFACE_SLIDES] != ZERO && overlap(n, recoil, surface + SURFACE_NORMAL))
            return true;
    }
    return false;
}

static void add_contact(ode_system *s, switch_list *list, int k, expression *reaction) {
    graph *g = &s->graph;
    const event *e = &s->events[k];
    const int n = s->dimension;
    expression *rows = list->contacts[k], *recoil = rows + CONTACT_VECTORS + n + n, inertia = ZERO;
    for (int c = 0; c < e->when.count && inertia == ZERO; c++)
        inertia = describe(s, e, e->when.comparisons[c], rows);
    if (inertia == ZERO) {
        for (int i = 0; i < CONTACT_VECTORS + 3 * n; i++)
            rows[i] = ZERO;
        return;
    }
    const expression load = graph_multiply(g, switches_held(g, k), rows[CONTACT_PUSH]);
    const bool varies = graph_uses(g, inertia, USES_STATE | USES_TIME);
    switches_guard_hold(g, &list->at[k], k, graph_negate(g, rows[CONTACT_PUSH]));
    for (int i = 0; i < n; i++) {
        if (recoil[i] == ZERO)
            continue;
        const expression share = graph_divide(g, recoil[i], inertia);
        reaction[i] =
            graph_add(g, reaction[i],
                      varies ? switches_held_quotient(
                                   g, k, graph_multiply(g, rows[CONTACT_PUSH], recoil[i]), inertia)
                             : graph_multiply(g, load, share));
        recoil[i] = share;
    }
}

void contacts_add(ode_system *s, switch_list *list) {
    expression reaction[MAX_DIM] = {ZERO};
    for (int k = 0; k < s->event_count; k++)
        add_contact(s, list, k, reaction);
    for (int k = 0; k < s->event_count; k++)
        list->coupled = list->coupled || disturbs_another(list, s->event_count, s->dimension, k);
    for (int i = 0; i < s->dimension; i++)
        s->rates[i] = graph_subtract(&s->graph, s->rates[i], reaction[i]);
}
