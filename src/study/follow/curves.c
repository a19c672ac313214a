/* Over two axes: the branches along some lines of the grid, and a curve through each of their
 * bifurcations that is on none yet. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "study/follow/atlas.h"
#include "study/follow/march.h"
#include "study/follow/newton.h"

#define LEAST_CURVE 1e-6 /* along the axes */

enum { MOST_SLICES = 16, SLICE_STARTS = 64 }; /* of each axis; in each slice */

typedef struct {
    int along;
    double held; /* the place on the other axis */
    problem problem;
    arc bifurcations;
} slice;

static void keep_bifurcations(slice *s, const atlas *found) {
    for (const branch *b = found->branches; b < found->branches + found->count; b++)
        for (size_t i = 0; i < branch_count(b); i++) {
            const solution *row = branch_row(b, i);
            if (row->kind != ROW_REGULAR && row->kind != ROW_END)
                arc_add(&s->problem, &s->bifurcations, solution_copy(&s->problem, row));
        }
}

static size_t lay_slices(const problem *p, slice *slices) {
    size_t count = 0;
    for (int along = 0; along < MAX_FOLLOWED; along++) {
        const interval *other = &p->axes[!along];
        const size_t points = other->values->count, lines = size_min(points, MOST_SLICES);
        for (size_t k = 0; k < lines; k++) {
            const size_t from_middle = (k + lines / 2) % lines; /* an edge is a poor start */
            const double held = value_at(other->values, from_middle * (points - 1) / (lines - 1));
            slices[count++] = (slice){along,
                                      fmin(fmax(interval_place(other, held), 0), 1),
                                      problem_slice(p, along, held),
                                      {0}};
        }
    }
    return count;
}

/* A bifurcation of a slice, as a guess at the curve through it. */
static void lift(const slice *from, solution *s) {
    const double place = s->z[0];
    memset(s->tangent, 0, s->length * sizeof *s->tangent);
    memset(s->bend, 0, s->length * sizeof *s->bend);
    s->z[from->along] = place, s->z[!from->along] = from->held;
    s->tangent[!from->along] = 1, s->across[from->along] = 1;
    s->curve = s->kind, s->free = s->kind == ROW_BRANCHING ? FIRST_NODE : MAX_FOLLOWED;
}

/* A branch point that only a symmetry at one value of a constant allows lies on no curve. */
static bool has_length(const branch *b) {
    double length = 0;
    for (size_t i = 1; i < branch_count(b); i++)
        for (int k = 0; k < MAX_FOLLOWED; k++)
            length += fabs(branch_row(b, i)->z[k] - branch_row(b, i - 1)->z[k]);
    return length > LEAST_CURVE;
}

static void follow_curve(const problem *p, const slice *from, solution *guess, atlas *out) {
    lift(from, guess);
    if (problem_is_given_up(p) || atlas_passes(p, out, guess) || atlas_is_full(p, out))
        return;
    solution *start = solution_copy(p, guess);
    branch b = {0};
    if (start && newton_examine(p, start, false) &&
        newton_correct(p, start, (correction){!from->along, ROW_PRECISION, 0.01, true, 0}) &&
        fabs(start->z[from->along] - 0.5) <= 0.5)
        march_from(p, start, FROM_A_SEED, &b);
    else
        free(start);
    if (has_length(&b))
        atlas_add(p, out, &b);
    branch_free(&b);
}

void atlas_follow_curves(problem *p, int threads, atlas *out) {
    slice *slices = problem_keep(p, malloc((size_t)MAX_FOLLOWED * MOST_SLICES * sizeof *slices));
    const size_t count = slices ? lay_slices(p, slices) : 0;
    *out = (atlas){0};
    monitor_add(p->shop->monitor, STEPS_EXPECTED, (double)count);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < count; i++) {
        atlas found;
        atlas_follow_branches(&slices[i].problem, SLICE_STARTS, 1, &found);
        keep_bifurcations(&slices[i], &found);
        atlas_free(&found);
        monitor_add(p->shop->monitor, STEPS_DONE, 1);
    }
    for (const slice *s = slices; s < slices + count; s++)
        for (int v = 0; v < p->model->dimension; v++) {
            p->scale[v] = fmax(p->scale[v], s->problem.scale[v]);
            p->outer[v] = fmax(p->outer[v], s->problem.outer[v]);
        }
    for (slice *s = slices; s < slices + count; s++) {
        for (size_t i = 0; i < s->bifurcations.count; i++)
            follow_curve(p, s, s->bifurcations.rows[i], out);
        arc_free(&s->bifurcations);
    }
    atlas_drop_parts(p, out);
    free(slices);
}
