/* The equation of a sweep, built in or typed, as the host sees it. */
#ifndef DUFFING_SWEEP_MODEL_H
#define DUFFING_SWEEP_MODEL_H

#include "analysis/regime.h"
#include "sweep/recipe.h"
#include "sweep/waves.h"

typedef struct typed_model typed_model;

/* Where a flow's orbit is recorded. */
typedef struct {
    enum { AT_MAXIMA, AT_MINIMA, ON_A_PLANE } kind;
    int variable;
    double level; /* of the plane, which is crossed upwards */
} section;

struct model {
    int dimension;
    const char *variables[MAX_DIM + 1]; /* ends with NULL */
    int start_of[MAX_DIM];              /* the parameter, or NO_PARAMETER for a start of 0 */
    int angles;                         /* bit i for variable i */
    bool flow;                          /* it has no forcing period */
    section section;
    bool drifts;       /* it is a flow that uses t, and so has no lasting attractors */
    bool jumps;        /* its rates do, as the state changes */
    bool conservative; /* at every point of the sweep */
    int coefficient_count;
    wave waves[MAX_WAVES];
    int wave_count;
    typed_model *typed; /* NULL for the built-in equation */
};

/* What can be said of a point before it is integrated. */
typedef struct {
    double period;     /* of the forcing, or a flow's segment */
    double scale;      /* a low estimate of the size of the motion; never 0 */
    double start_rate; /* the linearised flow is at least this fast */
    double stiffest;   /* a guess at the largest squared rate along the orbit */
    double mean_cube;  /* and at the mean of its cube */
    double damping;    /* minus the Jacobian's trace, or NaN if that varies */
    bool driven, can_escape;
} outlook;

/* What a run has found at the end of an orbit. */
typedef struct {
    const double *state;
    double mean_trace;
    bool standing; /* it no longer moves */
} orbit_end;

outlook model_outlook(const recipe *r, const point *p);

/* Writes coefficient_count of them, and tells whether the cubic model can stand in. */
bool model_coefficients(const recipe *r, const point *p, double *coefficients);

/* Fills in what the equation allows. */
void model_traits(const recipe *r, const point *p, const outlook *o, const orbit_end *end,
                  motion_evidence *e);

/* The floating-point instructions in one step. */
int model_instructions(const recipe *r, bool cubic, int features);

/* The header of a typed model's kernels, or NULL. */
const char *model_source(const model *m);

/* Brings the angles of a state into [-pi, pi]. */
void model_wrap(const model *m, double *state);

static inline void point_start_at(point *p, const model *m, const double *state) {
    for (int i = 0; i < m->dimension; i++)
        p->start[i] = state[i];
}

#endif
