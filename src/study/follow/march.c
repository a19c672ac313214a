#include "study/follow/march.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/follow/ending.h"
#include "study/follow/examine.h"
#include "study/follow/locate.h"
#include "study/follow/mesh.h"
#include "study/follow/newton.h"
#include "study/follow/stride.h"

#define MOST_STRAIN 1.8
#define MOST_GROWTH 2
#define SHRINKING 0.4 /* not a half, or two shorter steps would end where one has failed */
#define SHORT_OF_IT 0.83
#define NEWLY_BORN 0.05 /* how far from 1 a multiplier may be, one step from a junction */
#define NOISE 1e-6      /* by which other steps of the method may move an ill-conditioned cycle */
#define UNFOLDED 1e-7   /* beyond this a curve's point is no solution */
#define APPROACH 0.6    /* of the way to a vertex */
#define GRAZING_STRIDE 1e-4
#define LEAST_HEADWAY 0.02 /* in PATIENCE tries */
#define FURTHER 1.3
#define MOST_WORK 2e7
#define MOST_IN_SLICE 2e6
#define SAME_JUNCTION 1e-3

enum { MOST_ROWS = 5000, MOST_TRIES = 4 * MOST_ROWS, PATIENCE = 300, LEAPS_IN_CHATTER = 16 };

typedef struct {
    const problem *problem;
    arc *arc;
    outset outset;
    double stride;
    double covered;  /* the length of the arc since the last look at that */
    bool refused;    /* the last try was */
    double grazed;   /* the latest stride in which the number of leaps has changed, or 0 */
    size_t lingered; /* the row since which the cycle has seemed to near a homoclinic orbit, or 0 */
    double work;     /* the steps of the rows that its tries have started from */
} marcher;

static solution *last_row(const marcher *m) {
    return m->arc->rows[m->arc->count - 1];
}

static bool leaves_junction(const marcher *m) {
    return m->outset != FROM_A_SEED && m->arc->count == 1;
}

/* The row that the step before the last row's began at, or 0. */
static size_t earlier_step(const marcher *m) {
    size_t i = m->arc->count - 1;
    while (i > 0 && m->arc->rows[--i]->reach == 0)
        continue;
    return i;
}

/* The share of the way from `a` to `b` at which it first leaves the axes, and by which; else 1. */
static double share_within(const problem *p, const solution *a, const solution *b, int *axis) {
    double least = 1;
    for (int k = 0; k < p->axis_count; k++) {
        const double edge = b->z[k] > 0.5, share = (edge - a->z[k]) / (b->z[k] - a->z[k]);
        if (fabs(b->z[k] - 0.5) > 0.5 && share <= least)
            least = share, *axis = k;
    }
    return least;
}

static bool correct(marcher *m, const solution *a, solution *b, int pinned) {
    const double farthest = m->stride * (leaves_junction(m) ? 10 : 0.5) + NOISE;
    const bool ok =
        newton_correct(m->problem, b,
                       (correction){pinned, ROW_PRECISION, farthest, true,
                                    leaves_junction(m) ? 0 : m->stride * m->stride / 4});
    const int chatter = LEAPS_IN_CHATTER * a->found.period;
    if (b->found.leaps == a->found.leaps || fmin(a->found.leaps, b->found.leaps) > chatter)
        return ok && fabs(b->z[UNFOLDING]) < UNFOLDED;
    m->grazed = m->stride;
    return false;
}

/* A step that would leave the axes ends on their edge. NULL if it fails. */
static solution *take_step(marcher *m, const solution *a) {
    const problem *p = m->problem;
    solution *b = solution_ahead(p, a, m->stride);
    int axis = ACROSS_THE_ARC;
    bool ok = b != NULL;
    if (ok && (share_within(p, a, b, &axis), axis == ACROSS_THE_ARC))
        ok = correct(m, a, b, ACROSS_THE_ARC);
    const double share = ok ? share_within(p, a, b, &axis) : 1;
    if (ok && axis != ACROSS_THE_ARC) {
        const double edge = b->z[axis] > 0.5;
        for (size_t k = 0; k < b->length; k++)
            b->z[k] = a->z[k] + share * (b->z[k] - a->z[k]);
        b->z[axis] = edge, b->reason = REASON_EDGE;
        int other = ACROSS_THE_ARC;
        ok = share > 0 && correct(m, a, b, axis) &&
             (share_within(p, a, b, &other), other == ACROSS_THE_ARC);
    }
    if (!ok)
        free(b);
    return ok ? b : NULL;
}

/* Puts the start among the marks, if the step passes it. */
static void look_for_closure(const marcher *m, const solution *a, const solution *b,
                             mark_set *set) {
    const solution *start = m->arc->rows[0];
    for (mark *own = set->at; m->outset == FROM_A_CROSSING && own < set->at + set->count; own++)
        if (own->row->kind == ROW_BRANCHING && fabs(own->row->z[0] - start->z[0]) < 1e-6 &&
            solution_distance(m->problem, start, own->row) < SAME_JUNCTION)
            own->row->reason = REASON_CLOSED;
    mark met = {0};
    if (m->outset != FROM_A_SEED || m->arc->count < 8 ||
        !arc_step_passes(m->problem, a, b, start, &met.row, &met.s))
        return;
    while (set->count > 0 && (set->at[set->count - 1].s > met.s || set->count == MOST_MARKS))
        free(set->at[--set->count].row);
    met.row->reason = REASON_CLOSED, set->at[set->count++] = met;
}

/* The next step bends as this one has. */
static solution *prepare_onward(const problem *p, const solution *a, solution *b, bool bends) {
    for (size_t k = 0; k < b->length; k++)
        b->bend[k] = bends ? (b->tangent[k] - a->tangent[k]) / (2 * a->reach) : 0;
    if (b->periods == 0 && b->curve == ROW_REGULAR)
        examine_renew_rate(a, b);
    solution *renewed =
        !b->reason && !p->model->kind->iterated && mesh_is_due(b) ? mesh_renew(p, b) : NULL;
    if (!renewed)
        return b;
    free(b);
    return renewed;
}

/* A canard looks the same for a while, so the time must go on growing. */
static row_reason confirm(marcher *m, const solution *b, row_reason reason) {
    if (reason != REASON_HOMOCLINIC || m->lingered >= m->arc->count)
        m->lingered = 0;
    if (reason != REASON_HOMOCLINIC ||
        (m->lingered > 0 && b->found.time > FURTHER * m->arc->rows[m->lingered]->found.time))
        return reason;
    m->lingered = m->lingered ? m->lingered : m->arc->count;
    return REASON_NONE;
}

/* Takes over `b` and the marks. */
static bool accept(marcher *m, const solution *a, solution *b, mark_set *set) {
    const bool bends = !leaves_junction(m);
    bool ok = true;
    for (mark *own = set->at; own < set->at + set->count; own++)
        if (ok && !last_row(m)->reason)
            ok = arc_add(m->problem, m->arc, own->row);
        else
            free(own->row);
    if (!ok || (last_row(m) != a && last_row(m)->reason)) {
        free(b);
        return ok;
    }
    const problem *p = m->problem;
    if (!b->reason)
        b->reason = m->arc->count >= MOST_ROWS
                        ? REASON_LIMIT
                        : confirm(m, b, ending_reason(p, m->arc->rows[0], b));
    const double ahead = b->reason || last_row(m) != a ? INFINITY : ending_vertex_ahead(p, a, b);
    solution *vertex = ending_at_vertex(p, b, ahead);
    m->stride = fmin(m->stride, APPROACH * ahead);
    if (!vertex)
        return arc_add(p, m->arc, prepare_onward(p, a, b, bends));
    b->reach = ahead;
    if (b->curve != ROW_REGULAR && solution_extent(vertex) > 0)
        newton_examine(p, vertex, true);
    ok = arc_add(p, m->arc, b);
    return arc_add(p, m->arc, vertex) && ok;
}

/* Returns the stride to try instead, or 0 if the step is sound. That may be from an earlier row. */
static double judge(marcher *m, solution *a, const solution *b, mark_set *set) {
    if (leaves_junction(m))
        return b->found.critical.nearest[TEST_FOLD] < NEWLY_BORN ? 0 : m->stride * SHRINKING;
    const double strain = stride_strain(a, b);
    if (!(a->reach > 0 && strain <= MOST_STRAIN))
        return m->stride * SHRINKING;
    if (locate_has_landed(a, b))
        return m->stride * SHORT_OF_IT;
    const size_t earlier = earlier_step(m);
    const solution *before = m->arc->rows[earlier];
    const bool has_history = before != a && (earlier > 0 || m->outset == FROM_A_SEED);
    const double dip = has_history ? stride_find_dip(before, a, b) : 0;
    if (dip < 0)
        arc_cut(m->arc, earlier + 1);
    if (dip != 0)
        return dip < 0 ? before->reach + dip : dip;
    if (!locate_marks(m->problem, a, b, set))
        return m->stride * SHRINKING;
    m->stride = fmin(m->stride, a->reach) * fmin(1 / strain, m->refused ? 1 : MOST_GROWTH);
    return 0;
}

static void advance(marcher *m) {
    solution *a = last_row(m);
    m->stride = fmin(m->stride, stride_longest(m->problem, a));
    m->work += a->found.steps;
    solution *b = take_step(m, a);
    mark_set set = {0};
    double instead = m->stride * SHRINKING;
    if (b && b->found.period > m->problem->longest_period) {
        a->reason = m->stride < FIRST_STRIDE ? REASON_MAX_PERIOD : REASON_NONE;
    } else if (b) {
        solution_lead_to(a, b);
        instead = judge(m, a, b, &set);
    }
    m->refused = instead > 0;
    if (m->refused) {
        if (b && last_row(m) == a && !(stride_strain(a, b) <= MOST_STRAIN))
            memset(a->bend, 0, a->length * sizeof *a->bend);
        free(b);
        m->stride = instead;
        return;
    }
    m->covered += a->reach;
    look_for_closure(m, a, b, &set);
    if (!accept(m, a, b, &set))
        m->stride = 0;
}

static bool is_stuck(marcher *m, int tries) {
    if (tries % PATIENCE != PATIENCE - 1)
        return false;
    const double covered = m->covered;
    m->covered = 0;
    return covered < LEAST_HEADWAY;
}

/* Returns why the arm has ended, which its last row has too unless that is the start. */
static row_reason march_arm(const problem *p, arc *arm, outset how) {
    marcher m = {.problem = p, .arc = arm, .outset = how, .stride = FIRST_STRIDE};
    const double most_work = p->axis_count < p->plan->followed_count ? MOST_IN_SLICE : MOST_WORK;
    if (how == FROM_A_SEED && ending_heads_out(p, last_row(&m), 0))
        return REASON_EDGE;
    for (int tries = 0; !last_row(&m)->reason; tries++)
        if (tries == MOST_TRIES || m.work > most_work || problem_is_given_up(p))
            last_row(&m)->reason = REASON_LIMIT;
        else if (m.stride < SHORTEST_STRIDE || is_stuck(&m, tries))
            last_row(&m)->reason =
                ending_of_stall(p, last_row(&m), m.grazed > 0 && m.grazed < GRAZING_STRIDE);
        else
            advance(&m);
    const row_reason why = last_row(&m)->reason;
    if (m.lingered > 0 && m.lingered < arm->count && why != REASON_EDGE && why != REASON_LIMIT) {
        arc_cut(arm, m.lingered + 1);
        last_row(&m)->reason = REASON_HOMOCLINIC;
    }
    last_row(&m)->reach = 0;
    return last_row(&m)->reason;
}

static void name_end(solution *row, row_reason reason) {
    row->reason = reason;
    if (row->kind == ROW_REGULAR && reason != REASON_CLOSED)
        row->kind = ROW_END;
}

void march_from(const problem *p, solution *start, outset how, branch *out) {
    *out = (branch){0};
    start->reason = REASON_NONE;
    solution *back = how == FROM_A_BIRTH ? NULL : solution_copy(p, start);
    for (size_t k = 0; back && k < back->length; k++)
        back->tangent[k] = -back->tangent[k];
    if (!arc_add(p, &out->arms[0], start)) {
        free(back);
        return;
    }
    const row_reason ahead = march_arm(p, &out->arms[0], how);
    row_reason behind = how == FROM_A_BIRTH ? REASON_JUNCTION : REASON_CLOSED;
    if (ahead == REASON_CLOSED)
        free(back);
    else if (arc_add(p, &out->arms[1], back))
        behind = march_arm(p, &out->arms[1], how);
    start->reason = REASON_NONE;
    name_end(branch_row(out, 0), behind);
    name_end(branch_row(out, branch_count(out) - 1), ahead);
}
