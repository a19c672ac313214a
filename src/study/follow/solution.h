/* An equilibrium or a cycle at some parameters, or a guess at one. A cycle is cut into segments,
 * each of which is one shot from its node. */
#pragma once

#include "analysis/criticality.h"
#include "plan/table.h"
#include "study/follow/problem.h"

/* The unknowns start with the place on each axis, and the unfolding that a curve of branch points
 * needs. Each node follows with its state, and then the span of its segment. A forced cycle's spans
 * are given, and an equilibrium has one node without a span. */
enum { UNFOLDING = MAX_FOLLOWED, FIRST_NODE };

enum { MOST_NODES = 256 };

/* What the growth of a segment's Jacobian adds to its load, beyond some that is harmless. */
#define STEPS_IN_E_FOLD 8
#define FREE_GROWTH 4

/* What its shots have shown. */
typedef struct {
    multiplier_list multipliers; /* without a flow's trivial one */
    criticality critical;
    double time, amplitude;
    int period;
    double least[MAX_MATRIX_DIM], most[MAX_MATRIX_DIM];
    double centre[2 * MAX_MATRIX_DIM]; /* the mean of its sections, or NaN; an angle takes two
                                          entries */
    int sections;                      /* that are kept */
    int steps, busiest;                /* of all segments, and of one */
    double load, heaviest;             /* likewise, but growth counts as further steps */
    int leaps;
    double gap;      /* the widest between two segments, as a share of its variable's size */
    double exposure; /* on a curve of folds: how strongly the parameters move it off the fold */
} findings;

typedef struct {
    int dimension, nodes;
    int periods;    /* of the forcing; 1 for a flow's cycle, and 0 for an equilibrium */
    double phase;   /* of the first node, in those */
    int free;       /* how many of the first unknowns may change */
    row_kind curve; /* what holds all along it; ROW_REGULAR for a branch */
    double size[MAX_MATRIX_DIM];
    double sensitivity[MAX_FOLLOWED]; /* the most that a segment's end moves with each place */
    double rate;                      /* that an equilibrium's eigenvalues are measured against */
    /* On a curve of branch points: the direction across it, and the null vectors at the start. */
    double across[MAX_FOLLOWED], left[MAX_MATRIX_DIM], right[MAX_MATRIX_DIM];
    findings found;
    row_kind kind;
    row_reason reason;
    /* The arc goes on as z + s tangent + s^2 bend. It meets the next step at s = reach, if that is
     * not 0. */
    double reach;
    size_t length; /* of those three */
    double *z, *tangent, *bend;
    double *normals;  /* a flow's rates at the nodes, as they were where the step began */
    double *sections; /* oldest first */
} solution;

/* These give NULL if there is no memory, and the caller frees what they give. The first has all
 * numbers at 0. The second has other nodes, and takes from `like` what does not depend on those. */
solution *solution_create(const problem *p, int nodes, int periods);
solution *solution_like(const problem *p, const solution *like, int nodes);
solution *solution_copy(const problem *p, const solution *from);

/* A guess at the solution that far along the arc. */
solution *solution_ahead(const problem *p, const solution *from, double s);

static inline double *node_in(const solution *s, double *unknowns, int i) {
    return unknowns + FIRST_NODE + (ptrdiff_t)i * (s->dimension + 1);
}

static inline double *node_of(const solution *s, int i) {
    return node_in(s, s->z, i);
}

static inline double span_of(const solution *s, int i) {
    return node_of(s, i)[s->dimension];
}

/* Whether it is a cycle that can slide along itself. */
static inline bool solution_is_autonomous(const problem *p, const solution *s) {
    return s->periods > 0 && p->model->kind->segmented;
}

double solution_span(const solution *s);

/* Lengths along an arc count the places, each variable in its size, and the span as a share of
 * itself. This gives the weight of each unknown's square. */
void solution_weights(const solution *s, double *weights);
double solution_dot(const solution *s, const double *a, const double *b);

/* By that share of the change. Returns whether the spans are still positive. */
bool solution_move(solution *s, const double *change, double share);

void solution_normalise_tangent(solution *s);

/* Lets the arc from `s` lead to `next`, which has the same nodes. */
void solution_lead_to(solution *s, const solution *next);

/* The farthest that any variable moves, as a share of its size. */
double solution_extent(const solution *s);

/* What tells solutions apart, wherever on them their nodes lie. */
enum { SPREADS = 2 };
enum { SIGNATURE_LENGTH = MAX_FOLLOWED + 2 + 2 * MAX_MATRIX_DIM + SPREADS };
typedef struct {
    int length;
    double at[SIGNATURE_LENGTH];
} signature;

/* From a to b, in the sizes of a. */
signature solution_difference(const problem *p, const solution *a, const solution *b);
double solution_distance(const problem *p, const solution *a, const solution *b);

/* The fewest sections after which they repeat, within that share of the sizes. */
int solution_repeats_after(const problem *p, const solution *s, double within);

/* For a cycle that has shrunk to its first node. */
void solution_collapse(const problem *p, solution *s);

/* Sets `centre` from the sections. */
void solution_find_centre(const problem *p, solution *s);
