#include "study/follow/newton.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "study/follow/examine.h"

#define NOISE_FLOOR 1e-7    /* a correction below this may stop shrinking */
#define SEED_PRECISION 1e-5 /* of a cycle; an equilibrium's is the square of that */
#define LONGEST_SEED_STEP 0.7
#define FARTHEST_SEED 30 /* times a variable's scale */

enum { MOST_ROUNDS = 9, MOST_SEED_ROUNDS = 14, MOST_EQUILIBRIUM_ROUNDS = 40 };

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

static bool shoot(corrector *c) {
    linearisation *l = &c->linear;
    solution *s = l->solution;
    linear_aim(l);
    if (!linear_fire(l->problem, s->periods > 0, l->problem->tolerance, l->shots, l->shot_count) ||
        !linear_has_arrived(l))
        return false;
    s->found.leaps = 0;
    for (int i = 0; i < s->nodes; i++)
        s->found.leaps += l->shots[i].leaps;
    return true;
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

/* Returns whether the spans are still positive. */
static bool apply(solution *s, const double *change, double share) {
    bool sound = true;
    for (size_t k = 0; k < s->length; k++)
        s->z[k] += share * change[k];
    for (int i = 0; s->periods > 0 && i < s->nodes; i++)
        sound = sound && span_of(s, i) > 0;
    return sound;
}

static bool iterate(corrector *c, correction how) {
    solution *s = c->linear.solution;
    double allowed = how.farthest;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!shoot(c) || !pose(c))
            return false;
        set_border(c, how.pinned, 0);
        if (!linear_solve(&c->linear, c->rows, 1, c->change))
            return false;
        if (how.pinned != ACROSS_THE_ARC)
            c->change[how.pinned] = 0;
        const double length = sqrt(solution_dot(s, c->change, c->change));
        if (length <= how.precision || (round > 0 && length > allowed && length <= NOISE_FLOOR))
            return apply(s, c->change, 1);
        if (!(length <= fmax(allowed, NOISE_FLOOR)) || !apply(s, c->change, 1))
            return false;
        allowed = length * 0.7;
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

typedef enum { SEED_LOST, SEED_MOVED, SEED_FOUND } seed_state;

static bool is_within_reach(const problem *p, const solution *s) {
    bool within = true;
    for (int v = 0; v < s->dimension; v++)
        within = within && (p->model->angles >> v & 1 || p->scale[v] == 0 ||
                            fabs(node_of(s, 0)[v]) <= FARTHEST_SEED * p->scale[v]);
    return within;
}

/* A guess may be far off, so its steps are cut short. */
static seed_state improve_seed(linearisation *l) {
    solution *s = l->solution;
    double change[FIRST_NODE + MAX_DIM + 1];
    if (!linear_has_arrived(l))
        return SEED_LOST;
    linear_rebase(l);
    linear_condense(l);
    if (!linear_solve(l, NULL, 1, change))
        return SEED_LOST;
    const double length = sqrt(solution_dot(s, change, change));
    if (!apply(s, change, fmin(1, LONGEST_SEED_STEP / length)) || !is_within_reach(l->problem, s))
        return SEED_LOST;
    if (length > (s->periods > 0 ? SEED_PRECISION : SEED_PRECISION * SEED_PRECISION))
        return SEED_MOVED;
    return examine_solution(l) ? SEED_FOUND : SEED_LOST;
}

/* Those that are still under way stay at the front of `open`. */
static size_t improve_seeds(const problem *p, solution ***open, size_t count, linearisation *all,
                            shot *shots) {
    size_t ready = 0, left = 0;
    for (; ready < count && linear_create(&all[ready], p, *open[ready], &shots[ready]); ready++)
        linear_aim(&all[ready]);
    const bool fired =
        ready == count && linear_fire(p, (*open[0])->periods > 0, SEED_TOLERANCE, shots, count);
    for (size_t i = 0; i < count; i++) {
        const seed_state state = fired ? improve_seed(&all[i]) : SEED_LOST;
        if (i < ready)
            linear_free(&all[i]);
        if (state == SEED_LOST)
            free(*open[i]), *open[i] = NULL;
        else if (state == SEED_MOVED)
            open[left++] = open[i];
    }
    return left;
}

void newton_converge(const problem *p, solution **guesses, size_t count) {
    enum { BATCH = 64 };
    linearisation *all = problem_keep(p, malloc(BATCH * sizeof *all));
    shot *shots = problem_keep(p, malloc(BATCH * sizeof *shots));
    for (size_t first = 0; first < count; first += BATCH) {
        solution **open[BATCH];
        size_t left = 0;
        for (size_t i = first; i < size_min(first + BATCH, count); i++)
            if (guesses[i])
                open[left++] = &guesses[i];
        for (int round = 0;
             all && shots && left > 0 &&
             round < ((*open[0])->periods ? MOST_SEED_ROUNDS : MOST_EQUILIBRIUM_ROUNDS);
             round++)
            left = improve_seeds(p, open, left, all, shots);
        while (left > 0) {
            free(*open[--left]);
            *open[left] = NULL;
        }
    }
    free(all);
    free(shots);
}
