/* An equation as the host sees it: its kind, its variables and constants, the text of its kernels,
 * and what can be said of a point without integrating it. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/regime.h"
#include "model/header.h"
#include "model/measures.h"
#include "model/point.h"
#include "model/section.h"

typedef enum { MODEL_FORCED, MODEL_FLOW, MODEL_MAP, MODEL_KINDS } model_kind_id;

/* A row of the table of kinds. Other folders have tables that `id` counts. */
typedef struct {
    model_kind_id id;
    /* Without a forcing period, the time is cut into equal segments that stand in for periods, and
     * the sections are where the orbit crosses a surface. */
    bool segmented;
    bool iterated; /* a period is one iteration, and there is no time between two */
    bool delayed;  /* its state is a history. It has the id of the kind that it counts its time like
                    */
    const char *description;
    const char *length_option; /* that makes a run longer */
    const char *period_name;
    const char *time_name, *time_symbol, *rate_unit;
    const char *time_unit;     /* after a number */
    const char *time_label;    /* after the label of an axis */
    const char *period_unit;   /* of a cycle's `period` */
    const char *section_event; /* before the number of a section */
} model_kind;

enum { AUTOMATIC = -1 }; /* a count left to the program */

/* What can be said of a point before it is integrated. */
typedef struct {
    double period;     /* of the forcing, or a flow's segment */
    double scale;      /* a low estimate of the size of the motion; never 0 */
    double start_rate; /* the linearised flow is at least this fast */
    double stiffest;   /* a guess at the largest squared rate along the orbit */
    double mean_cube;  /* and at the mean of its cube */
    double damping;    /* minus the Jacobian's trace, or NaN if that varies */
    double delay;      /* the longest; NaN if any is negative or no number */
    bool driven, can_escape;
} forecast;

/* What a run has found at the end of an orbit. */
typedef struct {
    const double *state;
    double mean_trace;
    bool standing; /* it no longer moves */
} orbit_end;

/* What a run asks of its model. */
typedef struct {
    double fixed[MAX_CONSTANTS];  /* NaN for a constant that differs from point to point */
    const char *angles, *section; /* as the options have them, or NULL */
    const char *splitting;        /* the method, if it takes the damping apart from the rates */
    int exponents;                /* or 0 for as many as is usual */
    bool noisy;
    bool skips_measures;
    bool chained; /* each point goes on from another */
    bool follows; /* cycles are sought by their crossings */
    bool locates; /* the method brings the orbit onto its switches */
} model_options;

typedef struct model model;

/* What is worked out from a typed equation, and what the built-in one knows better by hand. */
typedef struct {
    const char *prebuilt, *simplest; /* headers in kernels/model, or NULL */
    bool knows_rates;                /* its forecast holds along the whole orbit */
    /* An overflow is an escape once it has come back this many times, each with that many times
     * the steps. */
    int escape_repeats;
    double escape_refinement;
    bool (*write_code)(model *m, const model_options *o, failure *why);
    /* Writes the model's coefficients, and tells whether the simplest header can run the point. */
    bool (*coefficients)(const model *m, const point *p, double *coefficients);
    forecast (*foresee)(const model *m, const point *p, double period, int periods);
    /* Fills in what the equation allows. */
    void (*traits)(const model *m, const point *p, const forecast *o, const orbit_end *end,
                   motion_evidence *e);
} model_rules;

struct model {
    const model_kind *kind;
    const model_rules *rules;
    ode_system *system;
    bool built_in, by_cosine;
    measure_list measures;
    int dimension;
    const char *variables[MAX_DIM + 1]; /* ends with NULL */
    int frequency;                      /* the constant omega, in a forced equation */
    /* From model_prepare on. */
    int exponents; /* that are wanted */
    /* The vectors that the kernels carry. They are the columns of the whole Jacobian unless the
     * model is thin, and else those of the basis, which leaves no monodromy. */
    int tangents;
    bool thin;
    variable_set angles;
    section section;
    bool drifts;    /* a flow that uses t: it has no attractors, and cannot go on from a state */
    bool jumps;     /* its rates do, as the state changes, and the method steps over that */
    bool has_kinks; /* its Jacobian may jump */
    bool can_fail;  /* its rates have a root, a quotient or the like */
    lowering lowered;
    emitted_model code;
    expression time, state[MAX_DIM], constants[MAX_CONSTANTS]; /* the leaves */
    expression *coefficient_schedule, *rate_schedule;
    /* With delays. */
    expression lagged[MAX_LAGGED], delayed_rates[MAX_DIM], *delay_schedule;
    bool hides_pulses;                 /* of the time, which its steps do not land on */
    bool jumps_in_time, kinks_in_time; /* of its rates or its history, other than at t = 0 */
    int past_samples;                  /* of the history that one point hands to the next; or 0 */
    expression *start_schedule;        /* NULL if nothing is derived */
};

/* The caller frees the model, whatever the outcome. */
bool model_parse(model *m, const char *equations, const given_values *given, failure *why);
bool model_oscillator(model *m, bool by_cosine, failure *why);
void model_free(model *m);

/* Before model_prepare. Either text may be NULL. */
bool model_add_measures(model *m, const char *measures, const char *signal, failure *why);

/* Whether its kernels have more to do, in a run that wants the measures. */
static inline bool model_is_measured(const model *m) {
    return system_is_measured(m->system) || m->measures.sali || m->measures.megno;
}

/* What measure_code_lower needs to know. */
measure_code model_measure_code(const model *m, const model_options *o);

/* Checks that the equation suits the options, and writes its kernels' header. */
bool model_prepare(model *m, const model_options *o, failure *why);

/* Fills in what the text derives from the rest of a point: starts, and a default frequency. */
void model_derive(const model *m, point *p);

/* A new array with the value of each scheduled node, at the point's start. Shifts and statistics
 * count as 0. Without memory it is NULL, and what follows from it is to be NaN, which flags the
 * point. */
double *model_evaluate(const model *m, const expression *schedule, const point *p, double time);

/* Works out those from `first` on. */
void model_coefficients(const model *m, const point *p, int first, double *coefficients);

/* The latter is for those measures that have a switch in time. */
enum { THE_TIME = -1, THE_TIME_OF_MEASURES = -2 };

/* Whether the rates at the point's constants stay as they are when `shifted`, a variable or
 * THE_TIME, moves on by whole turns. `trial` picks a state and a time. */
bool model_repeats(const model *m, const point *p, int shifted, uint32_t trial);

/* At the point's start, by rows, and the rates there. They are at the time 0, or NaN without
 * memory. False in that case, and if the Jacobian depends on the time. */
bool model_jacobian(const model *m, const point *p, double *matrix, double *rates);

/* The sum of the sizes of a rate's slopes against the delayed values, at the point's start. */
double model_delayed_slope(const model *m, const point *p, int variable);

/* Brings the angles of a state into [-pi, pi]. */
void model_wrap(const model *m, double *state);

extern const model_rules typed_rules, map_rules, delayed_rules;

/* The `coefficients` of all three. */
bool typed_coefficients(const model *m, const point *p, double *coefficients);

/* The time that a period takes, unless the model's kind is segmented. */
double model_period(const model *m, const point *p);

static inline size_t point_bytes(const model *m) {
    return offsetof(point, start) +
           (size_t)(m->dimension * (1 + m->past_samples) + m->system->constant_count) *
               sizeof(double);
}

static inline void point_copy(const model *m, point *to, const point *from) {
    memcpy(to, from, point_bytes(m));
}

/* The caller frees `first`, which is NULL if there is no memory. */
static inline point_list points_create(const model *m, size_t count) {
    return (point_list){(char *)malloc(count * point_bytes(m) + sizeof(point)), point_bytes(m)};
}

/* A delay equation's do not, where its rates jump. */
static inline bool model_neighbours_follow(const model *m) {
    return !(m->kind->delayed && m->jumps);
}

static inline bool point_is_noisy(const model *m, const point *p) {
    return p->noise > 0 || m->system->noise_count > 0;
}

static inline void point_start_at(point *p, const model *m, const double *state) {
    for (int i = 0; i < m->dimension; i++)
        p->start[i] = state[i];
}

/* Whether an orbit can go on from its state alone. */
static inline bool model_goes_on(const model *m) {
    return !m->drifts && !m->kind->delayed;
}

/* The numbers that a point hands to the next of its chain: the samples of its history, which end
 * with its state, or else only that. */
static inline int model_handed_on(const model *m) {
    return m->dimension * (m->past_samples > 0 ? m->past_samples : 1);
}

/* A history may have come to rest to the last digit, and would never leave an equilibrium that has
 * turned unstable. So the state after it leans a little towards the point's own start. */
static inline void point_go_on_from(point *p, const model *m, const double *end) {
    double state[MAX_DIM];
    memcpy(state, end + model_handed_on(m) - m->dimension, (size_t)m->dimension * sizeof *end);
    for (int i = 0; m->past_samples > 0 && i < m->dimension; i++)
        state[i] += 0x1p-36 * (p->start[i] - state[i]);
    point_start_at(p, m, state);
    memcpy(POINT_PAST(m, p), end, (size_t)m->dimension * (size_t)m->past_samples * sizeof *end);
}
