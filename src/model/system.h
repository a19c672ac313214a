/* What typed equations mean: state variables, their derivatives, and the Jacobian. */
#pragma once

#include "base/text.h"
#include "model/statements.h"

enum { MAX_CONSTANTS = 32 };

typedef struct {
    char name[MAX_NAME + 2]; /* the derivative of x is called dx */
    bool is_velocity;        /* of the variable before it */
} state_variable;

typedef struct {
    condition when;
    bool stops;
    expression after[MAX_DIM]; /* the state, from that before */
} event;

/* In its expressions, OP_PARAMETER leaves count the constants. */
typedef struct {
    char *text;
    graph graph;
    int dimension;
    state_variable variables[MAX_DIM];
    int constant_count;
    symbol constants[MAX_CONSTANTS];
    expression rates[MAX_DIM];
    expression jacobian[MAX_DIM][MAX_DIM];
    expression trace;
    int event_count;
    event events[MAX_EVENTS];
    int time_place;    /* where t is first used, or -1 */
    bool second_order; /* in every variable */
    bool linear;
} ode_system;

/* NULL on failure. */
ode_system *system_create(const char *text, failure *why);
void system_destroy(ode_system *s);

/* Each gives -1 if there is none of that name. A variable can be named x' as well as dx. */
int system_find_variable(const ode_system *s, const char *name);
int system_find_constant(const ode_system *s, const char *name);

/* The variable that `name` is the start of: x for x0, and a lone velocity for v0. */
int system_find_start(const ode_system *s, const char *name);

/* Whether a value can be given under this name, to a constant or a start. */
bool system_takes(const ode_system *s, const char *name);

/* Offers those names. */
void system_suggest(const ode_system *s, suggestion *to);

/* The only velocity, or -1. */
int system_lone_velocity(const ode_system *s);

/* Reads a condition on the system's own names. */
bool system_parse_condition(ode_system *s, const char *text, condition *out, failure *why);

enum { MAX_LAWS = MAX_DIM + MAX_EVENTS * (1 + MAX_DIM) };

/* Lists all that governs an orbit: the rates, and then the events' margins and resets. Returns how
 * many those are. */
size_t system_laws(const ode_system *s, expression laws[MAX_LAWS]);

/* Works out all that follows from the rates. */
void system_differentiate(ode_system *s);

/* Fails if the graph has run out of room. */
bool system_check_size(const ode_system *s, failure *why);
