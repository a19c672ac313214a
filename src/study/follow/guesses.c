#include "study/follow/guesses.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "study/follow/examine.h"

#define CYCLE_PRECISION 1e-5
#define EQUILIBRIUM_PRECISION 1e-10
#define SLOW_CONVERGENCE 0.3 /* as at a bifurcation, which is no place to start from */
#define LONGEST_STEP 0.7
#define FARTHEST 30 /* times a variable's outer scale */
#define NEAR 0.01   /* after a step this short the shots are taken in earnest */
#define JUMP 1e3
#define ASIDE 1e-6
#define FAR_TOLERANCE 1e-4

enum { BATCH = 64, FAR_ROUNDS = 9, NEAR_ROUNDS = 5, EQUILIBRIUM_ROUNDS = 40 };

/* Meanwhile a guess's `reach` is the length of its last step. */
typedef struct {
    const problem *problem;
    const arc *known;
    bool skips_stable, near;
    solution **open[BATCH];
    size_t count;
    linearisation linear[BATCH];
    shot shots[BATCH];
} batch_of_guesses;

typedef enum { GUESS_LOST, GUESS_MOVED, GUESS_DONE } guess_state;

static bool is_within_reach(const problem *p, const solution *s) {
    bool within = true;
    for (int v = 0; v < s->dimension; v++)
        within = within && (p->model->angles >> v & 1 || p->scale[v] == 0 ||
                            fabs(node_of(s, 0)[v]) <= FARTHEST * p->outer[v]);
    return within;
}

/* A flow's cycle could be met anywhere along it. */
static bool is_old_news(const batch_of_guesses *b, const solution *s) {
    for (size_t i = 0; b->known && !solution_is_autonomous(b->problem, s) && i < b->known->count;
         i++) {
        const solution *own = b->known->rows[i];
        if (own->z[0] == s->z[0] && own->found.period <= 1 &&
            (own->periods == 0) == (s->periods == 0) &&
            (own->found.critical.unstable > 0 || b->skips_stable) &&
            problem_gap(b->problem, node_of(own, 0), node_of(s, 0), s->size) < NEAR / 10)
            return true;
    }
    return false;
}

/* Next to a pole Newton's steps are as short as next to a root, but the rates fall away from it.
 * And on a jump they rise far more than the Jacobian says, which so tells nothing of stability. */
static bool is_singular(const linearisation *l, double side) {
    const solution *s = l->solution;
    const int n = s->dimension;
    shot aside = *l->shots;
    double growth = 0, due = 0;
    for (int v = 0; v < n; v++)
        aside.start[v] += side * s->size[v] / (1.618 + v);
    problem_take_rates(l->problem, &aside, 1);
    for (int v = 0; v < n; v++)
        growth += (fabs(aside.end[v]) - fabs(l->shots->end[v])) / s->size[v];
    for (int e = 0; e < n * n; e++)
        due += fabs(side * l->shots->jacobian[e]) * s->size[e % n] / s->size[e / n];
    return growth < 0 || (growth > JUMP * due && l->problem->model->has_kinks);
}

static guess_state improve(const batch_of_guesses *b, linearisation *l) {
    solution *s = l->solution;
    double change[FIRST_NODE + MAX_MATRIX_DIM + 1];
    if (!linear_has_arrived(l))
        return GUESS_LOST;
    linear_rebase(l);
    linear_condense(l);
    if (!linear_solve(l, NULL, 1, change))
        return GUESS_LOST;
    const double length = sqrt(solution_dot(s, change, change));
    if (!solution_move(s, change, fmin(1, LONGEST_STEP / length)) ||
        !is_within_reach(b->problem, s) || (length < NEAR && is_old_news(b, s)))
        return GUESS_LOST;
    const bool slow = s->reach > 0 && length > SLOW_CONVERGENCE * s->reach;
    s->reach = length, s->found.busiest = l->shots->attempts;
    if (length > (!b->near ? NEAR : s->periods > 0 ? CYCLE_PRECISION : EQUILIBRIUM_PRECISION))
        return GUESS_MOVED;
    s->reach = 0;
    if (b->near && s->periods == 0 && (is_singular(l, ASIDE) || is_singular(l, -ASIDE)))
        return GUESS_LOST;
    return !b->near || (!slow && examine_solution(l)) ? GUESS_DONE : GUESS_LOST;
}

static void run_round(batch_of_guesses *b, bool last) {
    const problem *p = b->problem;
    const volley how = {problem_loosely(p, b->near ? SEED_TOLERANCE : FAR_TOLERANCE), b->near,
                        p->effort};
    size_t ready = 0, left = 0;
    for (;
         ready < b->count && linear_create(&b->linear[ready], p, *b->open[ready], &b->shots[ready]);
         ready++)
        linear_aim(&b->linear[ready]);
    const bool fired =
        ready == b->count && linear_fire(p, (*b->open[0])->periods > 0, how, b->shots, b->count);
    for (size_t i = 0; i < b->count; i++) {
        const guess_state state = fired ? improve(b, &b->linear[i]) : GUESS_LOST;
        if (i < ready)
            linear_free(&b->linear[i]);
        if (state == GUESS_LOST || (state == GUESS_MOVED && last))
            free(*b->open[i]), *b->open[i] = NULL;
        else if (state == GUESS_MOVED)
            b->open[left++] = b->open[i];
    }
    b->count = left;
}

static void run_stage(batch_of_guesses *b, solution **guesses, size_t count) {
    for (size_t next = 0; next < count;) {
        for (b->count = 0; next < count && b->count < BATCH; next++)
            if (guesses[next])
                b->open[b->count++] = &guesses[next];
        const int rounds = b->count > 0 && (*b->open[0])->periods == 0 ? EQUILIBRIUM_ROUNDS
                           : b->near                                   ? NEAR_ROUNDS
                                                                       : FAR_ROUNDS;
        for (int round = 1; b->count > 0; round++)
            run_round(b, round == rounds);
    }
}

void guesses_converge(const problem *p, solution **guesses, size_t count, old_news known) {
    batch_of_guesses *b = problem_keep(p, malloc(sizeof *b));
    for (int near = 0; b && near <= 1; near++) {
        b->problem = p, b->known = known.solutions, b->skips_stable = known.stable_too,
        b->near = near;
        run_stage(b, guesses, count);
    }
    free(b);
}
