/* What typed equations mean: state variables, their derivatives, and the Jacobian. */
#pragma once

#include "base/text.h"
#include "model/statements.h"

enum { MAX_CONSTANTS = 256, MAX_NOISES = 128 };

typedef struct {
    char name[MAX_NAME + 2]; /* the derivative of x is called dx */
    bool is_velocity;        /* of the variable before it */
    bool is_indexed;
} state_variable;

typedef struct system_reading system_reading;

typedef struct {
    condition when;
    bool stops;
    expression after[MAX_DIM]; /* the state, from that before */
} event;

/* What measures ask of an orbit: the means of some expressions, the maxima of others, and so on.
 * The first times are those of the counted margins. A shift is taken off an integrand. */
typedef enum {
    OF_MEAN,
    OF_PEAK,
    OF_COUNT,
    OF_SAMPLES,
    OF_SHIFT,
    OF_LAST,
    OF_FIRST,
    STATISTIC_KINDS
} statistic_kind;

enum { MAX_OF_A_KIND = 32 };

typedef struct {
    int count[STATISTIC_KINDS];
    expression of[STATISTIC_KINDS][MAX_OF_A_KIND];
} statistic_set;

/* In its expressions, OP_PARAMETER leaves count the constants. */
typedef struct {
    const char *text;
    system_reading *reading;
    graph graph;
    int dimension;
    state_variable variables[MAX_DIM];
    int constant_count;
    symbol constants[MAX_CONSTANTS];
    expression rates[MAX_DIM];
    int noise_count;
    expression noises[MAX_NOISES];   /* the leaves, */
    expression noisy_rates[MAX_DIM]; /* which only these hold */
    expression jacobian[MAX_DIM][MAX_DIM];
    expression trace;
    statistic_set statistics;
    int delay_count, lagged_count;
    expression delays[MAX_DELAYS];
    struct {
        int variable, delay;
    } lagged[MAX_LAGGED]; /* see delays.h */
    int event_count;
    event events[MAX_EVENTS];
    /* Those that the text defines and the run does not set, or NO_NODE. They are in terms of the
     * constants, and of the other starts as OP_STATE. With delays they may use the time. */
    expression starts[MAX_DIM], usual_omega;
    const char *start_names[MAX_DIM];
    int time_place;    /* where t is first used, or -1 */
    bool second_order; /* in every variable */
    bool linear;
    bool iterated; /* a map: the rates are the next state, and they keep their noise */
} ode_system;

/* NULL on failure. `counted` tells whether given values could change the outcome, by an index or a
 * bound. It and `given` may be NULL. */
ode_system *system_create(const char *text, const given_values *given, bool *counted, failure *why);
void system_destroy(ode_system *s);

/* Each gives -1 if there is none of that name. A variable can be named x' as well as dx. */
int system_find_variable(const ode_system *s, const char *name);
int system_find_constant(const ode_system *s, const char *name);

/* The variable that `name` is the start of: x for x0, and a lone velocity for v0. */
int system_find_start(const ode_system *s, const char *name);

short_text system_start_name(const ode_system *s, int variable);

/* Whether it makes use of a value under this name: as a constant, a start, or in an index. */
bool system_takes(const ode_system *s, const char *name);

bool system_defines(const ode_system *s, const char *name);

/* Whether the rates or the events do. */
bool system_laws_use(const ode_system *s, const char *name);

/* The names that values can be given to: the constants, the defaults and the starts. */
void system_list_names(const ode_system *s, void (*take)(void *user, const char *name), void *user);
void system_suggest(const ode_system *s, suggestion *to);

/* The only velocity, or -1. */
int system_lone_velocity(const ode_system *s);

/* Reads a condition on the system's own names. */
bool system_parse_condition(ode_system *s, const char *text, condition *out, failure *why);

/* Once all texts have been read: refuses a definition that none of them uses. */
bool system_check_use(const ode_system *s, failure *why);

enum { MAX_LAWS = MAX_DIM + MAX_EVENTS * (1 + MAX_DIM) };

/* Lists all that governs an orbit: the rates, and then the events' margins and resets. Returns how
 * many those are. */
size_t system_laws(const ode_system *s, expression laws[MAX_LAWS]);

/* Works out all that follows from the rates. */
void system_differentiate(ode_system *s);

/* Fails if the graph has run out of room. */
bool system_check_size(const ode_system *s, failure *why);
