#include "study/follow/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "study/follow/laps.h"

#define CRITICAL 1e-5 /* at a bifurcation, a multiplier that grows by less is its own */
#define NEUTRAL 1e-12

typedef struct {
    const problem *problem;
    const plan *table;
    const solution *solution;
    const branch *along;
    size_t branch, index;
    const double *measures;
} row;

/* A flow's cycle is known by its outermost crossing. */
static int last_section(const row *r) {
    const solution *s = r->solution;
    const model *m = r->problem->model;
    const section *where = &m->section;
    const int n = s->dimension, count = s->found.sections;
    const int v = where->kind == ON_A_PLANE ? where->variable == 0 && n > 1 : where->variable;
    const double sign = where->kind == AT_MINIMA ? -1 : 1;
    int last = count - 1;
    for (int k = 0; m->kind->segmented && k < count; k++)
        last = sign * s->sections[k * n + v] > sign * s->sections[last * n + v] ? k : last;
    return last;
}

/* That many before the last. */
static void put_section(const row *r, int age, double *to) {
    const solution *s = r->solution;
    const int n = s->dimension, count = s->found.sections;
    for (int v = 0; v < n; v++)
        to[v] = count > 0  ? s->sections[((last_section(r) - age) % count + count) % count * n + v]
                : age == 0 ? node_of(s, 0)[v]
                           : NAN;
    if (!isnan(*to))
        model_wrap(r->problem->model, to);
}

/* A flow's trivial multiplier takes its place among the others. */
static void put_multipliers(const row *r, bool real, double *to) {
    const solution *s = r->solution;
    const multiplier_list *list = &s->found.multipliers;
    const bool trivial = solution_is_autonomous(r->problem, s);
    int place = trivial ? 0 : s->dimension;
    while (trivial && place < s->dimension - 1 && s->found.critical.growth[place] > 0)
        place++;
    for (int i = 0; i < s->dimension; i++)
        to[i] = i == place ? real : (real ? list->real : list->imaginary)[i - (i > place)];
}

static bool is_neutral(const solution *s) {
    const criticality *c = &s->found.critical;
    const bool critical =
        (s->kind != ROW_REGULAR && s->kind != ROW_END) || s->reason == REASON_JUNCTION;
    return critical ? fabs(c->growth[0]) < CRITICAL : c->unstable == 0 && c->growth[0] > -NEUTRAL;
}

/* On a branch, a neutral row is stable unless all that lies next to it is not. */
static bool is_stable(const row *r) {
    const size_t count = branch_count(r->along);
    if (!is_neutral(r->solution))
        return r->solution->found.critical.unstable == 0;
    if (r->solution->curve != ROW_REGULAR || r->problem->model->code.conservative)
        return true;
    size_t before = r->index, after = r->index;
    while (before > 0 && is_neutral(branch_row(r->along, before)))
        before--;
    while (after + 1 < count && is_neutral(branch_row(r->along, after)))
        after++;
    const solution *ends[] = {branch_row(r->along, before), branch_row(r->along, after)};
    bool stable = is_neutral(ends[0]) && is_neutral(ends[1]);
    for (int side = 0; side < 2; side++)
        stable = stable || (!is_neutral(ends[side]) && ends[side]->found.critical.unstable == 0);
    return stable;
}

static double own_entry(const row *r, table_column c) {
    const solution *s = r->solution;
    switch (c) {
    case TABLE_BRANCH:
        return (double)r->branch;
    case TABLE_KIND:
        return s->kind;
    case TABLE_STABLE:
        return is_stable(r);
    case TABLE_REASON:
        return s->reason;
    default:
        return interval_value(&r->problem->axes[c - TABLE_AXIS], s->z[c - TABLE_AXIS]);
    }
}

static void fill(const void *own, column_id id, double *to) {
    const row *r = own;
    const findings *f = &r->solution->found;
    const int sections = r->table->spec.poincare;
    switch (id) {
    case COLUMN_PERIOD:
        *to = f->period;
        break;
    case COLUMN_AMPLITUDE:
        *to = r->problem->model->angles & 1 ? fmin(f->amplitude, FULL_TURN / 2) : f->amplitude;
        break;
    case COLUMN_STATE:
        put_section(r, 0, to);
        break;
    case COLUMN_POINCARE:
        for (int k = 0; k < sections; k++)
            put_section(r, sections - 1 - k, to + (ptrdiff_t)k * r->solution->dimension);
        break;
    case COLUMN_STATUS:
        *to = STATUS_OK;
        break;
    case COLUMN_CYCLE_TIME:
        *to = f->time;
        break;
    case COLUMN_MULTIPLIER_REAL:
    case COLUMN_MULTIPLIER_IMAG:
        put_multipliers(r, id == COLUMN_MULTIPLIER_REAL, to);
        break;
    default:
        *to = id < r->table->first_own_column
                  ? r->measures[r->table->columns.at[id].measure]
                  : own_entry(r, (table_column)(id - r->table->first_own_column));
    }
}

bool rows_tabulate(const problem *p, const atlas *from, int threads, plan *table, results *out,
                   failure *why) {
    size_t count = 0;
    int longest = 1;
    for (const branch *b = from->branches; b < from->branches + from->count; b++)
        for (size_t i = 0; i < branch_count(b); i++, count++)
            longest = (int)fmax(longest, branch_row(b, i)->found.sections);
    table_resize(table, count, longest);
    if (!results_allocate(out, &table->columns, count, why))
        return false;
    const size_t each = (size_t)p->model->measures.count;
    double *measures = allocated(calloc(count * each + 1, sizeof *measures), why);
    const bool ok = measures && (each == 0 || laps_measure(p, from, threads, measures, why));
    for (size_t b = 0, index = 0; ok && b < from->count; b++)
        for (size_t i = 0; i < branch_count(&from->branches[b]); i++, index++)
            results_fill_by(out, index, fill,
                            &(row){p, table, branch_row(&from->branches[b], i), &from->branches[b],
                                   b, i, measures + index * each});
    free(measures);
    return ok;
}
