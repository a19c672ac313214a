/* A solution's equations, linearised: its shots, and the changes of its unknowns that they allow.
 *
 * Variables count in their sizes. Derivatives by a parameter are differences between neighbouring
 * lanes, and so are those of the Jacobians, which a curve needs.
 *
 * Each node of a flow's cycle could slide along it, if the spans on both sides made up for that.
 * The shortest change is taken, for which, with the rates f and the mean span t,
 *
 *     d span_i - d span_(i-1) = t^2 f_i . d x_i
 *
 * So the nodes of a spike stay in it, and those of a small cycle keep their spacing in time. */
#pragma once

#include "analysis/cyclic.h"
#include "study/follow/solution.h"

/* A variant has one input of every segment moved: none, a place, a variable or the span. */
enum { MOST_VARIANTS = 1 + MAX_FOLLOWED + MAX_MATRIX_DIM + 1 };

/* On a curve of branch points each variant is also shot on either side of the curve. */
enum { SIDES = 3 };

typedef struct {
    const problem *problem;
    solution *solution;
    int width; /* of a node: its variables, and in a flow's cycle the span before it */
    /* The changes that are left: of the first node, of the free unknowns, and last the share of the
     * gaps that is to be closed. */
    int columns;
    int moved_axes, variants, sides;
    double moves[MOST_VARIANTS]; /* of a variable or a span, as a share of its size */
    point points[1 + MAX_FOLLOWED][SIDES];
    size_t shot_count;
    shot *shots;
    double *crossings;
    double *general; /* the change of each unknown, from the columns */
    cyclic_system system;
} linearisation;

/* The shots that the solution needs. */
size_t linear_shot_count(const problem *p, const solution *s);

/* `shots` is borrowed. False if there is no memory; else the caller frees it. */
bool linear_create(linearisation *l, const problem *p, solution *s, shot *shots);
void linear_free(linearisation *l);

/* Aims the shots from the solution as it stands. */
void linear_aim(linearisation *l);

typedef struct {
    double tolerance;
    bool measures; /* else the solution cannot be examined */
    int most_attempts;
} volley;

/* Takes the shots of any number of solutions that are all cycles, or all equilibria. */
bool linear_fire(const problem *p, bool cycles, volley how, shot *shots, size_t count);

static inline const shot *linear_shot(const linearisation *l, int variant, int side, int node) {
    return &l->shots[(variant * l->sides + side) * l->solution->nodes + node];
}

bool linear_has_arrived(const linearisation *l);

/* Takes the sizes and the planes afresh from the shots. */
void linear_rebase(linearisation *l);

void linear_condense(linearisation *l);

/* (a - b) / step, for two ends of shots. */
void linear_difference(const linearisation *l, const double *a, const double *b, double step,
                       double *out);

/* How far the places of the sides lie from the curve. */
double linear_side_difference(const linearisation *l);

/* A further equation: gradient . change + value = 0. */
typedef struct {
    const double *gradient;
    double value;
} condition_row;

/* There is a condition for each free unknown. `share` of the gaps is closed. False if that has no
 * solution. */
bool linear_solve(const linearisation *l, const condition_row *conditions, double share,
                  double *change);

/* The change that closes no gap and nearly meets the conditions, where they leave one open. */
bool linear_null_vector(const linearisation *l, const condition_row *conditions, double *change);
