#include "study/follow/junction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dense.h"
#include "base/portable.h"
#include "study/follow/newton.h"

#define SAME_PLACE 1e-5
#define SAME_STATE 5e-3
#define MOST_UNSTABLE                                                                              \
    1e5 /* beyond this multiplier no orbit could be seen, and cascades have no end */
#define ASIDE 1e-4

enum { HOPF_NODES = 4, HOPF_STEPS = 12 };

/* Where several multipliers pass 1 together, as under a symmetry, no null vector tells the ways
 * out. And the cycles of a conservative flow come in families at one value of the constants. */
bool junction_is_at(const problem *p, const solution *row) {
    const bool simple = row->found.critical.next_to_fold > (row->periods > 0 ? 1e-6 : 1e-8) ||
                        p->model->code.conservative;
    if (row->periods > 0 && row->found.critical.growth[0] > MOST_UNSTABLE)
        return false;
    return (row->kind == ROW_BRANCHING && simple) ||
           (row->kind == ROW_HOPF && !p->model->code.conservative) ||
           (row->kind == ROW_DOUBLING && 2 * row->found.period <= p->longest_period);
}

bool junction_is_shared(const problem *p, const solution *row, const solution *other) {
    const bool crossing = row->kind == ROW_BRANCHING;
    if (other == row ||
        !(crossing ? other->kind == ROW_BRANCHING : other->reason == REASON_JUNCTION) ||
        fabs(other->z[0] - row->z[0]) > SAME_PLACE)
        return false;
    const double laps = other->found.time / row->found.time;
    if (row->periods > 0 ? !(fabs(laps - (crossing ? 1 : 2)) < SAME_STATE)
                         : (other->periods == 0) != crossing)
        return false;
    signature d = solution_difference(p, row, other);
    if (solution_is_autonomous(p, row))
        d.at[p->axis_count] = 0;
    return matrix_norm(d.length, d.at) < SAME_STATE;
}

static solution *go_round_twice(const problem *p, const solution *row) {
    solution *twice = 2 * row->nodes <= MOST_NODES ? solution_like(p, row, 2 * row->nodes) : NULL;
    if (!twice)
        return NULL;
    const size_t numbers = row->length - FIRST_NODE,
                 normals = (size_t)row->nodes * (size_t)row->dimension;
    for (size_t lap = 0; lap < 2; lap++) {
        memcpy(node_of(twice, 0) + lap * numbers, node_of(row, 0), numbers * sizeof *row->z);
        memcpy(node_in(twice, twice->tangent, 0) + lap * numbers, node_in(row, row->tangent, 0),
               numbers * sizeof *row->z);
        memcpy(twice->normals + lap * normals, row->normals, normals * sizeof *row->z);
    }
    twice->periods *= p->model->kind->segmented ? 1 : 2;
    return twice;
}

/* In the variables' sizes, a small cycle is u cos(w t) + v sin(w t), where J u = w v. */
static bool find_hopf_plane(const problem *p, const solution *row, double *u, double *v) {
    const int n = row->dimension;
    const double frequency = row->found.critical.frequency;
    double jacobian[MAX_ENTRIES], square[MAX_ENTRIES], rates[MAX_MATRIX_DIM];
    point at;
    problem_point(p, row->z, &at);
    point_start_at(&at, p->model, node_of(row, 0));
    model_jacobian(p->model, &at, jacobian, rates);
    matrix_in_units(n, jacobian, row->size, jacobian);
    for (int e = 0; e < n * n; e++)
        jacobian[e] /= frequency;
    matrix_multiply(n, n, jacobian, jacobian, square);
    for (int e = 0; e < n * n; e++)
        square[e] += e % (n + 1) == 0;
    const bool found = dense_null_vector(n, square, u);
    matrix_multiply(n, 1, jacobian, u, v);
    return found;
}

static solution *start_at_hopf(const problem *p, const solution *row) {
    const int n = row->dimension;
    const double time = FULL_TURN / row->found.critical.frequency;
    double u[MAX_MATRIX_DIM], v[MAX_MATRIX_DIM];
    solution *cycle = find_hopf_plane(p, row, u, v) ? solution_like(p, row, HOPF_NODES) : NULL;
    if (!cycle)
        return NULL;
    cycle->periods = 1, cycle->tangent[0] = 0, cycle->found.busiest = HOPF_STEPS;
    for (int i = 0; i < HOPF_NODES; i++) {
        double sine = 0, cosine = 0;
        same_sincos((i + 0.3183) / HOPF_NODES, &sine, &cosine); /* off any section */
        for (int k = 0; k < n; k++) {
            node_of(cycle, i)[k] = node_of(row, 0)[k];
            node_in(cycle, cycle->tangent, i)[k] = (u[k] * cosine + v[k] * sine) * row->size[k];
            cycle->normals[i * n + k] = (v[k] * cosine - u[k] * sine) * row->size[k];
        }
        node_of(cycle, i)[n] = time / HOPF_NODES;
    }
    solution_normalise_tangent(cycle);
    solution_collapse(p, cycle);
    return cycle;
}

/* Over one turn an eigenvalue l becomes the multiplier exp(l time). One of the pair is trivial. */
static void take_hopf_multipliers(const solution *row, solution *cycle) {
    const multiplier_list *values = &row->found.multipliers;
    const double time = cycle->found.time;
    double blocks[MAX_ENTRIES] = {0};
    const int d = row->dimension - 1;
    bool pair_seen = false;
    for (int i = 0, k = 0; i <= d && k < d; i++, k++) {
        const bool pair = values->imaginary[i] != 0;
        const bool critical = !pair_seen && values->imaginary[i] == row->found.critical.frequency;
        const double modulus = critical ? 1 : same_exp(values->real[i] * time);
        double sine = 0, cosine = 1;
        if (pair && !critical)
            same_sincos(values->imaginary[i] * time / FULL_TURN, &sine, &cosine);
        blocks[k * d + k] = modulus * cosine;
        if (pair && !critical && k + 1 < d) {
            blocks[k * d + k + 1] = modulus * sine, blocks[(k + 1) * d + k] = -modulus * sine;
            k++, blocks[k * d + k] = modulus * cosine;
        }
        i += pair, pair_seen = pair_seen || critical;
    }
    stability_of_cycle(d, blocks, NAN, &cycle->found.multipliers);
    criticality_find(d, &cycle->found.multipliers, 0, &cycle->found.critical);
}

void junction_follow(const problem *p, const solution *row, branch *out) {
    solution *start = row->kind == ROW_HOPF       ? start_at_hopf(p, row)
                      : row->kind == ROW_DOUBLING ? go_round_twice(p, row)
                                                  : solution_copy(p, row);
    *out = (branch){0};
    if (start && row->kind == ROW_HOPF)
        take_hopf_multipliers(row, start);
    if (!start ||
        (row->kind != ROW_HOPF && !(newton_examine(p, start, true) && newton_turn_off(p, start)))) {
        free(start);
        return;
    }
    start->kind = row->kind == ROW_BRANCHING ? ROW_BRANCHING : ROW_END;
    march_from(p, start, row->kind == ROW_BRANCHING ? FROM_A_CROSSING : FROM_A_BIRTH, out);
}

solution *junction_guess_parent(const problem *p, const solution *row) {
    const bool hopf = solution_is_autonomous(p, row) && solution_extent(row) == 0;
    const int periods = hopf ? 0 : p->model->kind->segmented ? 1 : row->periods / 2;
    const int sections = row->found.sections;
    const bool doubled = sections > 1 && 2 * solution_repeats_after(p, row, SAME_STATE) == sections;
    solution *guess = hopf || doubled ? solution_create(p, 1, periods) : NULL;
    if (!guess)
        return NULL;
    guess->z[0] = row->z[0] + (row->z[0] < 0.5 ? ASIDE : -ASIDE);
    guess->phase = periods > 0 ? fmod(row->phase, periods) : 0;
    memcpy(guess->size, row->size, sizeof row->size);
    memcpy(node_of(guess, 0), node_of(row, 0), (size_t)row->dimension * sizeof *row->z);
    node_of(guess, 0)[row->dimension] = hopf ? 0 : solution_span(row) / 2;
    return guess;
}

void junction_sharpen(const problem *p, const solution *hopf, solution *end) {
    const double stretch = FULL_TURN / hopf->found.critical.frequency / solution_span(end);
    end->z[0] = hopf->z[0];
    for (int i = 0; i < end->nodes; i++) {
        memcpy(node_of(end, i), node_of(hopf, 0), (size_t)end->dimension * sizeof *end->z);
        node_of(end, i)[end->dimension] *= stretch;
    }
    solution_collapse(p, end);
    take_hopf_multipliers(hopf, end);
}
