/* What typed equations mean: state variables, their derivatives, and the Jacobian. */
#ifndef DUFFING_EQUATION_SYSTEM_H
#define DUFFING_EQUATION_SYSTEM_H

#include "equation/parse.h"

enum { MAX_CONSTANTS = 32 };

typedef struct {
    char name[MAX_NAME + 2]; /* the derivative of x is called dx */
    bool is_velocity;        /* of the variable before it */
} state_variable;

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

/* The only velocity, or -1. */
int system_lone_velocity(const ode_system *s);

/* Fails if the graph has run out of room. */
bool system_check_size(const ode_system *s, failure *why);

#endif
