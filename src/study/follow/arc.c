#include "study/follow/arc.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/dense.h"
#include "base/array.h"
#include "study/follow/newton.h"

#define ON_THE_CHORD 0.02 /* of a step: about as far as the arc bends away from that */
#define SAME_SOLUTION 1e-4

bool arc_add(const problem *p, arc *a, solution *row) {
    if (row && !array_reserve((void *)&a->rows, &a->room, a->count + 1, sizeof(solution *))) {
        free(row);
        return problem_keep(p, NULL);
    }
    if (row)
        a->rows[a->count++] = row;
    return row != NULL;
}

void arc_cut(arc *a, size_t count) {
    while (a->count > count)
        free(a->rows[--a->count]);
}

void arc_free(arc *a) {
    arc_cut(a, 0);
    free((void *)a->rows);
    *a = (arc){0};
}

static size_t rows_behind(const branch *b) {
    return b->arms[1].count > 0 ? b->arms[1].count - 1 : 0;
}

size_t branch_count(const branch *b) {
    return rows_behind(b) + b->arms[0].count;
}

solution *branch_row(const branch *b, size_t i) {
    const size_t behind = rows_behind(b);
    return i < behind ? b->arms[1].rows[behind - i] : b->arms[0].rows[i - behind];
}

void branch_free(branch *b) {
    arc_free(&b->arms[0]);
    arc_free(&b->arms[1]);
}

static bool is_alike(const problem *p, const solution *a, const solution *b) {
    return a->curve == b->curve && (a->periods == 0) == (b->periods == 0) &&
           (p->model->kind->segmented || a->periods == b->periods);
}

/* The solution of the arc that has the target's place on the axis along which the step goes
 * most. */
static solution *meet(const problem *p, const solution *a, const signature *chord,
                      const solution *target, double s) {
    const int axis = p->axis_count > 1 && fabs(chord->at[1]) > fabs(chord->at[0]);
    solution *met = solution_ahead(p, a, s);
    if (!met)
        return NULL;
    met->z[axis] = target->z[axis];
    if (newton_correct(p, met, (correction){axis, ROW_PRECISION, a->reach, false, 0}) &&
        solution_distance(p, met, target) < SAME_SOLUTION)
        return met;
    free(met);
    return NULL;
}

bool arc_step_passes(const problem *p, const solution *a, const solution *b, const solution *target,
                     solution **met, double *s) {
    for (int k = 0; k < p->axis_count; k++)
        if (fabs(target->z[k] - (a->z[k] + b->z[k]) / 2) > 0.6 * a->reach + SAME_SOLUTION)
            return false;
    if (!is_alike(p, a, target))
        return false;
    const signature chord = solution_difference(p, a, b);
    signature off = solution_difference(p, a, target);
    const double length = matrix_norm(chord.length, chord.at);
    const double along = dense_dot(chord.length, chord.at, off.at) / (length * length);
    const double share = fmin(fmax(along, 0), 1);
    for (int k = 0; k < off.length; k++)
        off.at[k] -= share * chord.at[k];
    const double distance = matrix_norm(off.length, off.at);
    if (!met && distance <= ON_THE_CHORD * a->reach + SAME_SOLUTION / 10)
        return true;
    if (!(distance <= 0.5 * fmax(a->reach, length)) || (met && !(along > 0 && along <= 1.02)))
        return false;
    solution *found = meet(p, a, &chord, target, share * a->reach);
    if (met)
        *met = found, *s = share * a->reach;
    else
        free(found);
    return found != NULL;
}

/* A step ends at the next row that a step starts from, or else at the last. */
static bool arm_passes(const problem *p, const arc *arm, const solution *target) {
    for (size_t i = 0, next = 1; next < arm->count; next++) {
        if (arm->rows[next]->reach == 0 && next + 1 < arm->count)
            continue;
        if (arc_step_passes(p, arm->rows[i], arm->rows[next], target, NULL, NULL))
            return true;
        i = next;
    }
    return arm->count == 1 && is_alike(p, arm->rows[0], target) &&
           solution_distance(p, arm->rows[0], target) < SAME_SOLUTION;
}

bool branch_passes(const problem *p, const branch *b, const solution *target) {
    return arm_passes(p, &b->arms[0], target) || arm_passes(p, &b->arms[1], target);
}
