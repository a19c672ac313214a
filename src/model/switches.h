/* The surfaces onto which an orbit is brought: those of its events, jumps and kinks, and the
 * moments at which a pulse in time may lie. Each has a side, which the kernels hold fixed through a
 * step, so the rates are smooth until the orbit reaches the switch g = 0. */
#pragma once

#include "model/system.h"

typedef struct {
    expression surface[SURFACE_NORMAL + MAX_DIM];
    expression guard; /* turns negative where the side has to change */
    /* Its rate, from the state's as OP_CHANGE; ZERO where it cannot turn unseen. */
    expression guard_slope;
    bool jumps; /* the rates do */
} switch_entry;

typedef struct {
    int count;
    switch_entry at[MAX_SWITCHES]; /* the events come first */
    expression contacts[MAX_EVENTS][CONTACT_VECTORS + 3 * MAX_DIM];
    expression pace;   /* the fastest angular frequency of a wave in time, or in a surface */
    bool overfull;     /* some jumps or pulses have found no room */
    bool coupled;      /* the force that holds the orbit on one switch depends on that of another */
    bool nested;       /* the function of one jumps where another's side changes */
    bool rounds_state; /* that of one has a floor of the state */
} switch_list;

/* Rewrites the system's rates and Jacobian in terms of the sides. The comparisons of `watched`
 * become switches too. */
bool switches_extract(ode_system *s, const condition *watched, switch_list *out, failure *why);

/* The rest is shared among the files that do that. */

/* The side of a surface, which is added if it is new; NO_NODE if the list has `room` already. */
expression switches_side(ode_system *s, switch_list *list, expression surface, int room);

/* Adds the switches at which pulses lie, and finds the pace. */
void pulses_mark(ode_system *s, const expression *laws, size_t count, switch_list *list);

/* Whether the nodes in `order` have a steep function of the time that turns, or several edges. */
bool pulses_occur(graph *g, const expression *order);

/* Lets the orbit rest on the walls that its events bounce it off. */
void contacts_add(ode_system *s, switch_list *list);

/* Of e along the system's orbits. */
expression switches_rate(ode_system *s, expression e);

/* 1 while the side of switch k is 0, and else 0; and that times a / b, even where b is 0. */
expression switches_held(graph *g, int k);
expression switches_held_quotient(graph *g, int k, expression a, expression b);

/* While switch k holds the orbit, its guard is `reserve`. */
void switches_guard_hold(graph *g, switch_entry *w, int k, expression reserve);
