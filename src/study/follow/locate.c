#include "study/follow/locate.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/dense.h"
#include "study/follow/examine.h"
#include "study/follow/newton.h"

#define CYCLE_NOISE 1e-7 /* of a test's factor */
#define SMALL_CYCLE 0.01 /* a flow's below this has more */
#define EQUILIBRIUM_NOISE 1e-11
#define CLEAR 1e3     /* times the noise */
#define CRITICAL 1e-5 /* the most that such a factor may be at a root */
#define UPRIGHT 1e-8  /* of a tangent along the axes: its sign is then noise */
#define STEEP 1e-6    /* a step this short may hold a whole window of a very unstable cycle */
#define NEARLY_UPRIGHT 1e-5
#define CLOSED_GAP 1e-8
#define COINCIDENT 2e-5 /* sections, at the birth of a doubled cycle */
#define SHORT_STEP 1e-3 /* in which a count of multipliers may change for several reasons */

static double test_value(const step_function *f, const solution *s) {
    return s->found.critical.test[f->index];
}

static double growth_value(const step_function *f, const solution *s) {
    const double lift = f->a->periods > 0 ? 2e-9 : 0; /* above a conservative system's noise */
    return s->found.critical.growth[f->index] - lift;
}

static double turning_value(const step_function *f, const solution *s) {
    (void)f;
    return s->found.critical.turning;
}

static double headway(const solution *a, const solution *b) {
    return dense_dot(MAX_FOLLOWED, a->tangent, b->tangent);
}

static double headway_value(const step_function *f, const solution *s) {
    return headway(f->a, s);
}

static bool is_upright(const solution *a, const solution *b) {
    return fmax(headway(a, a), headway(b, b)) < UPRIGHT * UPRIGHT;
}

bool locate_turns_back(const solution *a, const solution *b) {
    return headway(a, b) < 0 && !is_upright(a, b);
}

bool locate_test_counts(const solution *a, const solution *b, test_id id) {
    const double extent = a->found.critical.count < a->dimension ? solution_extent(a) : 1;
    return fmax(a->found.critical.nearest[id], b->found.critical.nearest[id]) >
           (a->periods > 0 ? CYCLE_NOISE * fmax(1, SMALL_CYCLE / extent) : EQUILIBRIUM_NOISE);
}

bool locate_has_landed(const solution *a, const solution *b) {
    const double noise = a->periods > 0 ? CYCLE_NOISE : EQUILIBRIUM_NOISE;
    bool landed = false;
    for (test_id id = 0; id < TEST_COUNT; id++)
        landed = landed || (b->found.critical.nearest[id] < noise &&
                            a->found.critical.nearest[id] > CLEAR * noise);
    return landed && a->curve == ROW_REGULAR && !b->reason;
}

static bool test_flips(const solution *a, const solution *b, test_id id) {
    return roots_bracketed(&(step_function){test_value, (int)id, a, b}) &&
           locate_test_counts(a, b, id);
}

void marks_free(mark_set *set) {
    while (set->count > 0)
        free(set->at[--set->count].row);
}

/* False, and the row is freed, unless it is `sound` and lies within the axes. */
static bool add_mark(const problem *p, mark_set *set, mark m, bool sound, row_kind kind) {
    for (int a = 0; sound && a < p->axis_count; a++) {
        sound = fabs(m.row->z[a] - 0.5) <= 0.5 + 1e-9;
        m.row->z[a] = fmin(fmax(m.row->z[a], 0), 1);
    }
    if (!sound) {
        free(m.row);
        return false;
    }
    int place = set->count++;
    for (; place > 0 && set->at[place - 1].s > m.s; place--)
        set->at[place] = set->at[place - 1];
    set->at[place] = m, m.row->kind = kind;
    return true;
}

static bool is_critical(const solution *s, test_id id) {
    return s && s->found.critical.nearest[id] < CRITICAL;
}

static row_kind oscillatory_kind(const solution *s) {
    return s->periods > 0 ? ROW_TORUS : ROW_HOPF;
}

/* A pair of real multipliers whose product is 1 is no bifurcation. */
static bool locate_regular(const problem *p, const step_function *f, row_kind kind, mark_set *out) {
    const mark m = roots_find(p, f);
    const bool sound = is_critical(m.row, (test_id)f->index) ||
                       (m.row && f->a->reach < STEEP && p->model->code.switches == 0);
    if (sound && f->index == TEST_PAIR && !(m.row->found.critical.turning > 0)) {
        free(m.row);
        return true;
    }
    return add_mark(p, out, m, sound, kind);
}

/* Beyond its birth a doubled cycle would only retrace itself, half a turn on. */
static bool check_singular(const problem *p, solution *row) {
    if (!newton_examine(p, row, true) || !(row->found.gap < CLOSED_GAP))
        return false;
    const int sections = row->found.sections;
    if (sections > 1 && 2 * solution_repeats_after(p, row, COINCIDENT) == sections)
        row->reason = REASON_JUNCTION;
    return row->curve != ROW_REGULAR || is_critical(row, TEST_FOLD);
}

static void free_stencil(solution **around) {
    for (int i = 0; i < STENCIL; i++)
        free(around[i]);
}

static bool locate_branch_point(const problem *p, const step_function *f, mark_set *out) {
    solution *around[STENCIL] = {0};
    const mark m = roots_interpolate(p, f, around);
    const bool sound = m.row && check_singular(p, m.row);
    free_stencil(around);
    return add_mark(p, out, m, sound, sound && m.row->reason ? ROW_END : ROW_BRANCHING);
}

/* Under a symmetry several multipliers cross together, and no test changes sign. */
static bool locate_by_count(const problem *p, const solution *a, const solution *b, mark_set *out) {
    const solution *more = b->found.critical.unstable > a->found.critical.unstable ? b : a;
    const step_function f = {growth_value, (more == a ? b : a)->found.critical.unstable, a, b};
    const multiplier_list *list = &more->found.multipliers;
    if (!roots_bracketed(&f))
        return true;
    const bool real = fabs(list->imaginary[f.index]) <= 1e-6 * fabs(list->real[f.index]);
    if (real && list->real[f.index] > 0)
        return locate_branch_point(p, &f, out);
    const mark m = roots_find(p, &f);
    return add_mark(p, out, m, m.row && fabs(growth_value(&f, m.row)) < 100 * CRITICAL,
                    real ? ROW_DOUBLING : oscillatory_kind(a));
}

/* The tangent is then too coarse to tell where the branch turns, and the fold's test alone does. */
static bool is_steep(const solution *a, const solution *b) {
    const criticality *before = &a->found.critical, *after = &b->found.critical;
    return fmax(fabs(a->tangent[0]), fabs(b->tangent[0])) < NEARLY_UPRIGHT && a->periods > 0 &&
           (a->reach < STEEP || fmin(before->nearest[TEST_FOLD], after->nearest[TEST_FOLD]) > 0.5);
}

static bool locate_on_branch(const problem *p, const solution *a, const solution *b,
                             mark_set *out) {
    const bool folds = test_flips(a, b, TEST_FOLD), flips = test_flips(a, b, TEST_FLIP);
    const bool turns =
        locate_turns_back(a, b) && locate_test_counts(a, b, TEST_FOLD) && !is_steep(a, b);
    const bool pairs = test_flips(a, b, TEST_PAIR);
    const int change = abs(b->found.critical.unstable - a->found.critical.unstable);
    const int explained = folds + flips + 2 * pairs;
    step_function f = {test_value, TEST_FOLD, a, b};
    if (change > explained && explained > 0 && a->reach > SHORT_STEP)
        return false;
    bool ok = true;
    if (folds && (turns || is_upright(a, b) || is_steep(a, b)))
        ok = locate_regular(p, &f, ROW_FOLD, out);
    else if (folds)
        ok = locate_branch_point(p, &f, out);
    else if (turns)
        ok = locate_branch_point(p, &(step_function){headway_value, 0, a, b}, out);
    f.index = TEST_FLIP;
    ok = ok && (!flips || locate_regular(p, &f, ROW_DOUBLING, out));
    f.index = TEST_PAIR;
    const bool telling =
        change + folds + flips > 0 || is_critical(a, TEST_PAIR) || is_critical(b, TEST_PAIR);
    ok = ok && (!pairs || !telling || locate_regular(p, &f, oscillatory_kind(a), out));
    return ok && (change == 0 || out->count > 0 || !locate_test_counts(a, b, TEST_FOLD) ||
                  locate_by_count(p, a, b, out));
}

/* Near a degenerate end the tangents are noise, and the places are not. */
static bool lie_on_one_side(const solution *tip, const solution *a, const solution *b) {
    double product = 0;
    for (int k = 0; k < MAX_FOLLOWED; k++)
        product += (a->z[k] - tip->z[k]) * (b->z[k] - tip->z[k]);
    return product > 0;
}

/* A curve of folds also turns back where it meets a curve of branch points or doublings. No step is
 * to pass that: see ending.h. */
static bool locate_tip(const problem *p, const solution *a, const solution *b, mark_set *out) {
    solution *around[STENCIL] = {0};
    const mark m = roots_interpolate(p, &(step_function){headway_value, 0, a, b}, around);
    const bool folds = a->curve == ROW_FOLD;
    bool sound = m.row != NULL, tip = false;
    if (sound) {
        const solution *first = around[0], *last = around[STENCIL - 1];
        tip = headway(first, last) < -0.9 * sqrt(headway(first, first) * headway(last, last)) &&
              lie_on_one_side(m.row, first, last);
        sound = (!folds || around[1]->found.exposure + around[2]->found.exposure >
                               0.6 * (a->found.exposure + b->found.exposure)) &&
                (!tip || check_singular(p, m.row));
    }
    free_stencil(around);
    if (sound && !tip) {
        free(m.row);
        return true;
    }
    return add_mark(p, out, m, sound, folds ? ROW_CUSP : a->curve);
}

/* A curve of torus or Hopf points ends where its pair turns real. */
static bool locate_on_curve(const problem *p, const solution *a, const solution *b, mark_set *out) {
    const step_function f = {turning_value, 0, a, b};
    if (examine_test_of(a->curve) == TEST_PAIR && roots_bracketed(&f)) {
        const mark m = roots_find(p, &f);
        if (m.row)
            m.row->reason = REASON_RESONANCE;
        return add_mark(p, out, m, m.row != NULL, a->curve);
    }
    return !locate_turns_back(a, b) || locate_tip(p, a, b, out);
}

bool locate_marks(const problem *p, const solution *a, const solution *b, mark_set *out) {
    out->count = 0;
    if ((a->curve == ROW_REGULAR ? locate_on_branch : locate_on_curve)(p, a, b, out))
        return true;
    marks_free(out);
    return false;
}
