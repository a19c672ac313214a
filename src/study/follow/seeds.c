#include "study/follow/seeds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/checksum.h"
#include "base/portable.h"
#include "study/follow/mesh.h"
#include "study/follow/newton.h"
#include "study/follow/sieve.h"

#define NEGLIGIBLE 1e-12  /* beside the largest variable */
#define NARROWEST_BOX 0.1 /* of a variable's scale */
#define ON_A_FOLD 1e-7    /* of the tangent along the axis */
#define NEAR_CRITICAL 1e-5

enum { RETRIED = 4, MOST_SCOUTS = 16, WIDENING = 4, RUNGS_RUN = 4, WIDEST_RUNG = 7 };

/* A block of the axis is searched by one thread. */
enum { BLOCK_STARTS = 64, MOST_DRAWN = 32, MOST_GIVEN = 4096 };
enum {
    LEAST_EFFORT = 1000,
    SPARE_EFFORT = 4
}; /* attempted steps; times those of the given starts */

/* The boxes that starts are drawn from: about 0, in scales; or as many times wider than the range
 * that the given starts have covered. */
typedef struct {
    bool about_zero;
    double radius;
} start_box;

static const start_box boxes[] = {{true, 1}, {false, 1.2}, {true, 2.5}, {true, 0.4}, {false, 2}};

typedef struct {
    arc found;
    sweep_reach reach;
} block;

typedef struct {
    problem *problem;
    size_t given, drawn; /* starts at each point */
    size_t solved;       /* of all drawn starts, about */
    size_t points, points_in_block, block_count;
    block *blocks; /* and one more, of the scouts */
    sweep_reach covered;
} search;

/* The user's: one for each place on the axes of the starts, and for each member. */
static unsigned start_axes(const plan *p) {
    const axis *members = plan_axis(p, AXIS_MEMBER);
    return p->start_axes | (members ? 1U << (members - p->axes) : 0);
}

static size_t count_given(const plan *p) {
    size_t count = 1;
    for (int a = 0; a < p->rank; a++)
        count *= start_axes(p) >> a & 1 ? p->axes[a].count : 1;
    return count;
}

static void give_start(const search *s, size_t k, double *state) {
    const plan *p = s->problem->plan;
    point given;
    plan_point_after(p, plan_spread_over(p, start_axes(p), k * count_given(p) / s->given), NULL,
                     &given);
    memcpy(state, given.start, (size_t)p->model.dimension * sizeof *state);
}

/* A slice of two axes draws other starts than its neighbours. */
static void draw_start(const search *s, size_t number, start_box from, double *state) {
    const problem *p = s->problem;
    uint64_t salt = 0;
    for (int a = 0; a < p->model->system->constant_count; a++)
        salt = checksum_numbers(salt, POINT_CONSTANTS(p->model, &p->base) + a, 1);

    for (int v = 0; v < p->model->dimension; v++) {
        uint32_t words[4];
        same_philox(p->plan->spec.seed ^ salt, (uint32_t)number, (uint64_t)v, words);
        const double least = s->covered.least[v], most = s->covered.most[v];
        const double share = (words[0] * 0x1p-31 - 1) * from.radius;
        if (p->model->angles >> v & 1 || from.about_zero)
            state[v] = share * p->scale[v];
        else
            state[v] =
                (least + most) / 2 + share * fmax((most - least) / 2, NARROWEST_BOX * p->scale[v]);
    }
}

static double place_of(const problem *p, size_t at) {
    return fmin(fmax(interval_place(&p->axes[0], value_at(p->axes[0].values, at)), 0), 1);
}

static void search_block(const search *s, size_t b, bool drawn) {
    const problem *p = s->problem;
    const size_t first = b * s->points_in_block, each = s->given + (drawn ? s->drawn : 0);
    const size_t count = size_min(s->points_in_block, s->points - first), given = count * s->given;
    trial_start *starts = problem_keep(p, malloc(count * each * sizeof *starts));
    for (size_t i = 0; starts && i < count * each; i++) {
        const size_t at = first + (i < given ? i / s->given : (i - given) / s->drawn);
        starts[i].place = place_of(p, at);
        const size_t number = i < given ? first * s->given + i : first * s->drawn + i - given;
        const size_t all = s->points * (i < given ? s->given : s->drawn);
        const size_t solved = size_min(s->solved / (i < given ? 4 : 1), all);
        starts[i].scouts = false;
        starts[i].solves = number * solved % all < solved;
        if (i < given)
            give_start(s, i % s->given, starts[i].state);
        else
            draw_start(s, number, boxes[number % COUNT_OF(boxes)], starts[i].state);
    }
    block *own = &s->blocks[b];
    if (starts)
        sieve_sweep(p, starts + (drawn ? given : 0), drawn ? count * s->drawn : given, &own->found,
                    &own->reach);
    if (starts && drawn)
        sieve_solve(p, starts, count * each, &own->found);
    free(starts);
}

/* An attractor may be far larger than any orbit so far. So a few starts come from ever wider boxes,
 * until most are too dear to run or escape. Equilibria are cheap enough to be sought in all. */
static void scout(const search *s, block *own) {
    problem wide = *s->problem;
    const size_t count = size_min(size_max(s->solved / 6, MOST_SCOUTS / 2), MOST_SCOUTS);
    const bool flow = wide.model->kind->segmented;
    trial_start starts[MOST_SCOUTS];
    start_box from = {true, 1};
    bool runs = true;
    wide.effort /= 2;
    for (size_t rung = 0; rung < WIDEST_RUNG && (runs || flow); rung++) {
        from.radius *= WIDENING;
        for (int v = 0; v < wide.model->dimension; v++)
            wide.outer[v] = from.radius * wide.scale[v];
        for (size_t i = 0; i < count; i++) {
            starts[i] = (trial_start){.place = ((double)i + 0.45) / (double)count, .scouts = true};
            draw_start(s, UINT32_MAX - rung * count - i, from, starts[i].state);
        }
        runs = runs && 2 * sieve_sweep(&wide, starts, count, &own->found, &own->reach) < count &&
               rung + 1 < RUNGS_RUN;
        if (flow)
            sieve_solve(&wide, starts, count, &own->found);
    }
}

static bool has_stable_seed(const arc *found, double place) {
    for (size_t i = 0; i < found->count; i++)
        if (found->rows[i]->found.critical.unstable == 0 && found->rows[i]->z[0] == place)
            return true;
    return false;
}

/* On a stiff stretch a loose run has turns that are its own error, and they hide its returns. So a
 * few given starts that have found no attractor are run again, strictly. */
static void try_strictly(const search *s, block *own) {
    problem *p = s->problem;
    trial_start starts[RETRIED];
    size_t count = 0;
    for (size_t k = 0, tried = size_min(RETRIED, s->points); k < tried; k++) {
        const size_t at = (2 * k + 1) * s->points / (2 * tried);
        starts[count] = (trial_start){.place = place_of(p, at)};
        give_start(s, 0, starts[count].state);
        count += !has_stable_seed(&s->blocks[at / s->points_in_block].found, starts[count].place);
    }
    problem strict = *p;
    strict.strict = true;
    sieve_sweep(&strict, starts, count, &own->found, &own->reach);
    for (size_t i = 0; i < own->found.count; i++)
        p->strict = p->strict || (own->found.rows[i]->periods > 0 &&
                                  own->found.rows[i]->found.critical.unstable == 0);
}

static void find_covered(search *s) {
    const int n = s->problem->model->dimension;
    double state[MAX_MATRIX_DIM];
    for (size_t k = 0; k < s->given; k++) {
        give_start(s, k, state);
        sieve_widen(&s->covered, n, state, state, 1);
    }
    for (const block *b = s->blocks; b <= s->blocks + s->block_count; b++) {
        if (b->reach.attempts > 0)
            sieve_widen(&s->covered, n, b->reach.least, b->reach.most, b->reach.attempts);
        for (size_t i = 0; i < b->found.count; i++) {
            const findings *f = &b->found.rows[i]->found;
            sieve_widen(&s->covered, n, f->least, f->most, f->steps);
        }
    }
}

/* A variable that has stayed at 0 gets the scale of the others. */
static void set_scales(const search *s) {
    problem *p = s->problem;
    const int n = p->model->dimension;
    double scale[MAX_MATRIX_DIM], largest = 0;
    p->effort = (int)fmin(LEAST_EFFORT + SPARE_EFFORT * s->covered.attempts, MOST_EFFORT - 1);
    for (int v = 0; v < n; v++)
        scale[v] = fmax(fabs(s->covered.least[v]), fabs(s->covered.most[v]));
    for (int v = 0; v < n; v++)
        largest = fmax(largest, scale[v]);
    for (int v = 0; v < n; v++)
        p->scale[v] = p->model->angles >> v & 1         ? FULL_TURN / 2
                      : scale[v] > NEGLIGIBLE * largest ? scale[v]
                      : largest > 0                     ? largest
                                                        : 1;
    memcpy(p->outer, p->scale, sizeof p->outer);
}

/* Short periods come first, since the longer ones are born from those. A seed on an edge or next to
 * a bifurcation is a poor start. */
static int rank_of(const solution *s) {
    const criticality *c = &s->found.critical;
    const bool poor = s->z[0] == 0 || s->z[0] == 1 ||
                      fmin(c->nearest[TEST_FOLD],
                           fmin(c->nearest[TEST_FLIP], c->nearest[TEST_PAIR])) < NEAR_CRITICAL;
    return 4 * s->found.period + 2 * poor + (c->unstable > 0);
}

static void gather(const search *s, arc *out) {
    for (int rank = 0; rank < 4 * (s->problem->longest_period + 1); rank++)
        for (block *b = s->blocks; b <= s->blocks + s->block_count; b++)
            for (size_t i = 0; i < b->found.count; i++)
                if (b->found.rows[i] && rank_of(b->found.rows[i]) == rank) {
                    arc_add(s->problem, out, b->found.rows[i]);
                    b->found.rows[i] = NULL;
                }
}

/* The given starts tell the scales, from which the others are drawn. */
void seeds_find(problem *p, size_t starts, int threads, arc *out) {
    search s = {.problem = p,
                .solved = starts / 4 + 1,
                .given = size_min(count_given(p->plan), MOST_GIVEN),
                .points = p->axes[0].values->count};
    s.drawn = size_min((starts + s.points - 1) / s.points, MOST_DRAWN);
    s.points_in_block = size_max(BLOCK_STARTS / (s.given + s.drawn), s.given > 1 ? 1 : 8);
    s.block_count = (s.points + s.points_in_block - 1) / s.points_in_block;
    if (!(s.blocks = problem_keep(p, calloc(s.block_count + 1, sizeof *s.blocks))))
        return;
    for (int drawn = 0; drawn <= 1; drawn++) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (size_t b = !drawn; b <= s.block_count; b++)
            if (b == 0)
                scout(&s, &s.blocks[s.block_count]);
            else
                search_block(&s, b - 1, drawn);
        if (!drawn && p->model->kind->segmented && !p->model->code.conservative)
            try_strictly(&s, &s.blocks[s.block_count]);
        if (!drawn)
            find_covered(&s), set_scales(&s);
    }
    gather(&s, out);
    for (size_t i = 0; i < out->count; i++)
        for (int v = 0; v < p->model->dimension; v++)
            p->outer[v] = fmax(p->outer[v], out->rows[i]->size[v]);
    for (size_t b = 0; b <= s.block_count; b++)
        arc_free(&s.blocks[b].found);
    free(s.blocks);
}

solution *seeds_refine(const problem *p, const solution *seed) {
    enum { FINER_STEPS = 3 }; /* for each of a seed's */
    solution *s = solution_copy(p, seed);
    if (!s)
        return NULL;
    s->free = 1, s->tangent[0] = 1, s->found.busiest *= FINER_STEPS;
    problem_sizes(p, s->found.least, s->found.most, s->size);
    if (s->periods > 0) {
        solution *cut = mesh_renew(p, s);
        free(s);
        s = cut;
    }
    if (s && newton_correct(p, s, (correction){0, ROW_PRECISION, 0.01, true, 0}) &&
        s->tangent[0] > ON_A_FOLD && solution_repeats_after(p, s, 1e-6) == s->found.sections)
        return s;
    free(s);
    return NULL;
}
