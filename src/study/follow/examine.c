#include "study/follow/examine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dense.h"
#include "analysis/product.h"
#include "base/portable.h"
#include "study/follow/transfer.h"

#define WIDEST_STRETCH 1e4
#define STALE 1e3 /* times too large or too small: a unit of the eigenvalues */
#define TELLING_STEP 1e-3
#define FLAT                                                                                       \
    1e-6 /* of a cycle's extent: a variable that moves less has only noise for its turns           \
          */
#define SEED_FLAT 1e-4
#define RESOLVED 1e-9 /* a multiplier, as a share of the stretch */

enum { MOST_CONDITIONS = 2 };

static double log_growth(const solution *s, const shot *own) {
    const int n = s->dimension;
    double most = FREE_GROWTH;
    for (int e = 0; e < n * n; e++)
        most = fmax(most, fabs(own->jacobian[e]) * s->size[e % n] / s->size[e / n]);
    return same_log(most / FREE_GROWTH);
}

static bool is_flat(const problem *p, const solution *s) {
    const section *where = &p->model->section;
    const int v = where->variable;
    return solution_is_autonomous(p, s) && (where->kind == AT_MAXIMA || where->kind == AT_MINIMA) &&
           s->found.most[v] - s->found.least[v] <
               (s->free > 0 ? FLAT : SEED_FLAT) * solution_extent(s) * s->size[v];
}

static void find_measures(const linearisation *l) {
    solution *s = l->solution;
    findings *f = &s->found;
    const model *m = l->problem->model;
    f->amplitude = f->load = f->heaviest = 0, f->steps = f->busiest = f->leaps = f->period = 0;
    memcpy(f->least, node_of(s, 0), (size_t)s->dimension * sizeof *f->least);
    memcpy(f->most, f->least, sizeof f->most);
    for (const shot *own = l->shots; own < l->shots + s->nodes; own++) {
        f->amplitude = fmax(f->amplitude, own->amplitude);
        f->steps += own->steps, f->leaps += own->leaps, f->period += own->crossed;
        const double load =
            own->steps + STEPS_IN_E_FOLD * fmax(log_growth(s, own), own->swelling / 2);
        f->load += load, f->heaviest = fmax(f->heaviest, load);
        f->busiest = own->steps > f->busiest ? own->steps : f->busiest;
        for (int v = 0; v < s->dimension; v++) {
            f->least[v] = fmin(f->least[v], own->least[v]);
            f->most[v] = fmax(f->most[v], own->most[v]);
        }
    }
    f->period = (s->periods > 0 && f->period == 0) || is_flat(l->problem, s) ? 1 : f->period;
    f->time = s->periods == 0      ? NAN
              : m->kind->segmented ? solution_span(s)
                                   : s->periods * model_period(m, &l->points[0][0]);
}

/* A forced cycle's sections keep their order as its first node moves on. */
static void find_sections(const linearisation *l) {
    solution *s = l->solution;
    const int n = s->dimension, room = is_flat(l->problem, s) ? 0 : l->problem->longest_period;
    const bool forced = !l->problem->model->kind->segmented;
    const size_t bytes = (size_t)n * sizeof *s->sections;
    int count = 0;
    for (const shot *own = l->shots; own < l->shots + s->nodes; own++)
        for (int k = 0; k < own->kept && count < room; k++, count++) {
            const int place = forced ? (count + (int)s->phase) % s->periods : count;
            memcpy(s->sections + (ptrdiff_t)place * n, own->crossings + (ptrdiff_t)k * (1 + n) + 1,
                   bytes);
        }
    if (s->periods == 0)
        memcpy(s->sections, node_of(s, count++), bytes);
    s->found.sections = count;
    solution_find_centre(l->problem, s);
}

/* Once round. Returns the most that the way there stretches. */
static double go_round(const linearisation *l, int variant, transfer *whole) {
    const int d = transfer_dimension(l);
    double most = 0;
    transfer_start(d, whole);
    for (int i = 0; i < l->solution->nodes; i++) {
        transfer own;
        transfer_of_segment(l, variant, i, &own);
        transfer_compose(d, whole, &own, whole);
        most = fmax(most, matrix_norm(d * d, whole->matrix));
    }
    return most;
}

static void multipliers_of(const linearisation *l, const double *matrix, multiplier_list *out) {
    const int d = transfer_dimension(l);
    if (l->solution->periods == 0)
        stability_of_equilibrium(d, matrix, out);
    else if (d > 0)
        stability_of_cycle(d, matrix, NAN, out);
}

/* From the product where that has the digits for all of them, and else from its factors. */
static bool find_multipliers(const linearisation *l, multiplier_list *out) {
    const solution *s = l->solution;
    const int d = transfer_dimension(l);
    transfer own;
    const double stretch = go_round(l, 0, &own);
    multipliers_of(l, own.matrix, out);
    if (s->periods == 0 || d < 2 ||
        (stretch < WIDEST_STRETCH &&
         fabs(out->real[d - 1]) + fabs(out->imaginary[d - 1]) > RESOLVED * stretch))
        return true;
    const size_t entries = (size_t)d * (size_t)d;
    double *factors =
        problem_keep(l->problem, malloc((size_t)s->nodes * entries * sizeof *factors));
    for (int i = 0; factors && i < s->nodes; i++) {
        transfer_of_segment(l, 0, i, &own);
        memcpy(factors + (size_t)i * entries, own.matrix, entries * sizeof *factors);
    }
    if (factors)
        product_eigenvalues(d, s->nodes, factors, out);
    free(factors);
    return factors != NULL;
}

/* What is singular at a fold. */
static void shift_matrix(const linearisation *l, const transfer *whole, double *out) {
    const int d = transfer_dimension(l);
    const solution *s = l->solution;
    for (int e = 0; e < d * d; e++)
        out[e] =
            s->periods > 0 ? whole->matrix[e] - (e % (d + 1) == 0) : whole->matrix[e] / s->rate;
}

static double find_gap(const linearisation *l) {
    const solution *s = l->solution;
    double widest = 0;
    for (int r = 1; r <= s->nodes * l->width; r++)
        widest = fmax(widest, fabs(l->system.blocks[r * l->columns - 1]));
    return s->periods > 0 ? widest : widest / s->rate;
}

static double find_exposure(const linearisation *l) {
    const int d = l->width, columns = l->columns;
    const double *closing = l->system.closing;
    double transposed[MOST_DENSE * MOST_DENSE], left[MOST_DENSE], pulls[MAX_FOLLOWED] = {0};
    for (int e = 0; e < d * d; e++)
        transposed[e] = closing[e % d * columns + e / d];
    if (!dense_null_vector(d, transposed, left))
        return NAN;
    for (int a = 0; a < l->moved_axes; a++)
        for (int r = 0; r < d; r++)
            pulls[a] += left[r] * closing[r * columns + d + a];
    return matrix_norm(MAX_FOLLOWED, pulls);
}

bool examine_solution(const linearisation *l) {
    solution *s = l->solution;
    findings *f = &s->found;
    find_measures(l);
    find_sections(l);
    if (!find_multipliers(l, &f->multipliers))
        return false;
    if (s->periods == 0 && s->free == 0)
        s->rate = fmax(matrix_norm(s->dimension, f->multipliers.real),
                       matrix_norm(s->dimension, f->multipliers.imaginary));
    criticality_find(transfer_dimension(l), &f->multipliers, s->periods > 0 ? 0 : s->rate,
                     &f->critical);
    f->gap = find_gap(l);
    f->exposure = s->curve == ROW_FOLD ? find_exposure(l) : NAN;
    return isfinite(f->critical.test[TEST_FOLD] + f->critical.test[TEST_PAIR]) &&
           (s->periods > 0 || s->rate > 0);
}

void examine_renew_rate(const solution *before, solution *s) {
    const int n = s->dimension;
    const multiplier_list *now = &s->found.multipliers, *then = &before->found.multipliers;
    double rate = fmax(matrix_norm(n, now->real), matrix_norm(n, now->imaginary));
    for (int i = 0; i < n; i++)
        rate = fmax(rate, fabs(now->real[i] - then->real[i]) / before->reach);
    if (rate > 0 && before->reach > TELLING_STEP && fmax(rate / s->rate, s->rate / rate) > STALE) {
        s->rate = rate;
        criticality_find(n, now, rate, &s->found.critical);
    }
}

test_id examine_test_of(row_kind kind) {
    return kind == ROW_DOUBLING                    ? TEST_FLIP
           : kind == ROW_TORUS || kind == ROW_HOPF ? TEST_PAIR
                                                   : TEST_FOLD;
}

bool examine_null_vectors(const linearisation *l) {
    solution *s = l->solution;
    transfer whole;
    double matrix[MAX_ENTRIES], transposed[MAX_ENTRIES];
    go_round(l, 0, &whole);
    shift_matrix(l, &whole, matrix);
    matrix_transpose(transfer_dimension(l), matrix, transposed);
    if (!dense_null_vector(transfer_dimension(l), matrix, s->right) ||
        !dense_null_vector(transfer_dimension(l), transposed, s->left))
        return false;
    transfer_lift(l, s->left);
    return true;
}

/* At a branch point no change of the parameters moves the solution off along the left null vector.
 * This determinant is that pull, across the curve. */
static double find_pull(const linearisation *l, const transfer *whole) {
    const int d = transfer_dimension(l);
    const solution *s = l->solution;
    double matrix[MAX_ENTRIES], bordered[MOST_DENSE * MOST_DENSE], *next = bordered;
    shift_matrix(l, whole, matrix);
    for (int r = 0; r <= d; r++) {
        memcpy(next, r < d ? matrix + (ptrdiff_t)r * d : s->right, (size_t)d * sizeof *next);
        next[d] = r < d ? whole->shift[r] / (s->periods > 0 ? 1 : s->rate) : 0;
        next += d + 1;
    }
    return dense_determinant(d + 1, bordered);
}

static void evaluate(const linearisation *l, const transfer *whole, double *values) {
    const solution *s = l->solution;
    multiplier_list multipliers;
    criticality critical;
    multipliers_of(l, whole->matrix, &multipliers);
    criticality_find(transfer_dimension(l), &multipliers, s->periods > 0 ? 0 : s->rate, &critical);
    values[0] = critical.test[examine_test_of(s->curve)];
    values[1] = s->curve == ROW_BRANCHING ? find_pull(l, whole) : 0;
}

static void note_slopes(const linearisation *l, const transfer *moved, const double *values,
                        double step, double *gradient) {
    double others[MOST_CONDITIONS];
    evaluate(l, moved, others);
    for (int c = 0; c < MOST_CONDITIONS && c < l->solution->free - 1; c++)
        gradient[(size_t)c * l->solution->length] = (others[c] - values[c]) / step;
}

/* Segment i is replaced by each of its variants, between what comes before it and after. */
static void note_node(const linearisation *l, int i, const transfer *before, const transfer *after,
                      const double *values, double *room) {
    const solution *s = l->solution;
    for (int variant = 1 + l->moved_axes, v = 0; variant < l->variants; variant++, v++) {
        transfer moved;
        transfer_of_segment(l, variant, i, &moved);
        transfer_compose(transfer_dimension(l), before, &moved, &moved);
        transfer_compose(transfer_dimension(l), &moved, after, &moved);
        note_slopes(l, &moved, values,
                    l->moves[variant] * (v < s->dimension ? s->size[v] : span_of(s, i)),
                    node_in(s, room, i) + v);
    }
}

bool examine_conditions(const linearisation *l, double *room, condition_row *out) {
    const solution *s = l->solution;
    const int m = s->nodes, d = transfer_dimension(l);
    transfer *after = problem_keep(l->problem, malloc((size_t)(m + 1) * sizeof *after)), own;
    if (!after)
        return false;
    transfer_start(d, &after[m]);
    for (int i = m - 1; i >= 0; i--) {
        transfer_of_segment(l, 0, i, &own);
        transfer_compose(d, &own, &after[i + 1], &after[i]);
    }
    double values[MOST_CONDITIONS];
    evaluate(l, &after[0], values);
    memset(room, 0, (size_t)(s->free - 1) * s->length * sizeof *room);
    for (int a = 0; a < l->moved_axes; a++) {
        go_round(l, 1 + a, &own);
        note_slopes(l, &own, values, l->moves[1 + a], room + a);
    }
    transfer before;
    transfer_start(d, &before);
    for (int i = 0; i < m; i++) {
        note_node(l, i, &before, &after[i + 1], values, room);
        transfer_of_segment(l, 0, i, &own);
        transfer_compose(d, &before, &own, &before);
    }
    for (int c = 0; c < s->free - 1 && c < MOST_CONDITIONS; c++)
        out[c] = (condition_row){room + (size_t)c * s->length, values[c]};
    free(after);
    return true;
}
