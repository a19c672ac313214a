#include "study/follow/newton.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/follow/examine.h"

#define NOISE_FLOOR 1e-7     /* a correction below this may stop shrinking */
#define REST_PRECISION 1e-11 /* an equilibrium's further round costs next to nothing */
#define SMALLEST_CYCLE 2e-3  /* down to this extent, a flow's cycle is corrected for its own */
#define LOOSEST_TOLERANCE 1e-8
#define CONTRACTION 0.7
#define AMPLIFIED 1e3 /* times: what the error of a shot may come to in the solution */

enum { MOST_ATTEMPTS = 1 << 14 }; /* in a segment */
enum { MOST_ROUNDS = 9 };

typedef struct {
    linearisation linear;
    double *change, *border, *gradients;
    condition_row rows[FIRST_NODE]; /* the last that is in use picks a place on the arc */
} corrector;

static bool corrector_create(corrector *c, const problem *p, solution *s) {
    shot *shots = problem_keep(p, malloc(linear_shot_count(p, s) * sizeof *shots));
    c->change = problem_keep(p, malloc((1 + FIRST_NODE) * s->length * sizeof *c->change));
    if (shots && c->change && linear_create(&c->linear, p, s, shots)) {
        c->border = c->change + s->length, c->gradients = c->border + s->length;
        return true;
    }
    free(shots);
    free(c->change);
    return false;
}

static void corrector_free(corrector *c) {
    linear_free(&c->linear);
    free(c->linear.shots);
    free(c->change);
}

static bool shoot_at(corrector *c, double tolerance) {
    linearisation *l = &c->linear;
    solution *s = l->solution;
    linear_aim(l);
    if (!linear_fire(l->problem, s->periods > 0,
                     (volley){tolerance, tolerance == l->problem->tolerance, MOST_ATTEMPTS},
                     l->shots, l->shot_count) ||
        !linear_has_arrived(l))
        return false;
    s->found.leaps = 0;
    for (int i = 0; i < s->nodes; i++)
        s->found.leaps += l->shots[i].leaps;
    return true;
}

static bool shoot(corrector *c) {
    return shoot_at(c, c->linear.problem->tolerance);
}

static bool pose(corrector *c) {
    linear_condense(&c->linear);
    return c->linear.solution->curve == ROW_REGULAR ||
           examine_conditions(&c->linear, c->gradients, c->rows);
}

static bool rebase(corrector *c) {
    solution *s = c->linear.solution;
    linear_rebase(&c->linear);
    return (s->curve != ROW_BRANCHING || examine_null_vectors(&c->linear)) && pose(c);
}

static void set_border(corrector *c, int pinned, double value) {
    const solution *s = c->linear.solution;
    solution_weights(s, c->border);
    for (size_t k = 0; k < s->length; k++)
        c->border[k] =
            pinned == ACROSS_THE_ARC ? c->border[k] * s->tangent[k] : k == (size_t)pinned;
    c->rows[s->free - 1] = (condition_row){c->border, value};
}

static bool find_tangent(corrector *c) {
    solution *s = c->linear.solution;
    for (int r = 0; r < s->free; r++)
        c->rows[r].value = 0;
    set_border(c, ACROSS_THE_ARC, -1);
    if (!linear_solve(&c->linear, c->rows, 0, s->tangent))
        return false;
    solution_normalise_tangent(s);
    return isfinite(*s->tangent);
}

static void turn_across(solution *s) {
    const double length = matrix_norm(MAX_FOLLOWED, s->tangent);
    if (s->curve == ROW_BRANCHING && length > 0)
        s->across[0] = s->tangent[1] / length, s->across[1] = -s->tangent[0] / length;
}

/* A correction leaves about its own square, so the shots before it need be no better than that. */
static double tolerance_for(const problem *p, const solution *s, double expected) {
    const double enough = fmin(expected * expected, LOOSEST_TOLERANCE);
    return s->periods > 0 && enough > 10 * p->tolerance ? enough : p->tolerance;
}

static bool iterate(corrector *c, correction how) {
    const problem *p = c->linear.problem;
    solution *s = c->linear.solution;
    const double extent =
        solution_is_autonomous(p, s) ? fmin(fmax(solution_extent(s), SMALLEST_CYCLE), 1) : 1;
    const double enough = s->periods > 0 ? how.precision * extent : REST_PRECISION;
    double allowed = how.farthest, expected = how.expected * extent;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double tolerance = tolerance_for(p, s, expected);
        const bool final = tolerance == p->tolerance;
        if (!shoot_at(c, tolerance) || !pose(c))
            return false;
        set_border(c, how.pinned, 0);
        if (!linear_solve(&c->linear, c->rows, 1, c->change))
            return false;
        if (how.pinned != ACROSS_THE_ARC)
            c->change[how.pinned] = 0;
        const double length = sqrt(solution_dot(s, c->change, c->change));
        const bool stagnates = round > 0 && length > allowed && length <= NOISE_FLOOR;
        if (final && (length <= enough || stagnates))
            return solution_move(s, c->change, 1);
        if (!(length <= fmax(allowed, NOISE_FLOOR)) || !solution_move(s, c->change, 1))
            return false;
        allowed = fmin(length * CONTRACTION + (final ? 0 : AMPLIFIED * tolerance), how.farthest);
        expected = fmin(expected, 10 * length * length);
    }
    return false;
}

bool newton_correct(const problem *p, solution *s, correction how) {
    corrector c;
    if (!corrector_create(&c, p, s))
        return false;
    const bool ok = iterate(&c, how) && (!how.rebases || rebase(&c)) &&
                    examine_solution(&c.linear) && find_tangent(&c);
    if (ok && how.rebases)
        turn_across(s);
    corrector_free(&c);
    return ok;
}

bool newton_examine(const problem *p, solution *s, bool is_singular) {
    corrector c;
    if (!corrector_create(&c, p, s))
        return false;
    const bool ok = shoot(&c) && (is_singular ? pose(&c) : rebase(&c)) &&
                    examine_solution(&c.linear) && (is_singular || find_tangent(&c));
    corrector_free(&c);
    return ok;
}

bool newton_turn_off(const problem *p, solution *s) {
    corrector c;
    if (!corrector_create(&c, p, s))
        return false;
    bool ok = shoot(&c) && pose(&c);
    set_border(&c, ACROSS_THE_ARC, 0);
    ok = ok && linear_null_vector(&c.linear, c.rows, s->tangent);
    solution_normalise_tangent(s);
    memset(s->bend, 0, s->length * sizeof *s->bend);
    corrector_free(&c);
    return ok;
}
