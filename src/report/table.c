#include "report/table.h"

#include <math.h>
#include <stdlib.h>

size_t table_branch_end(const table *t, size_t row) {
    while (table_goes_on(t, row))
        row++;
    return row + 1;
}

static bool is_on_branch(const table *t, const selection *at, size_t row) {
    return !(at->picked >> TABLE_BRANCH & 1) ||
           table_own(t, TABLE_BRANCH, row) == at->picks[TABLE_BRANCH];
}

/* In shares of the axes that have a value. */
static double distance(const table *t, const selection *at, size_t row) {
    const plan *p = &t->file->plan;
    double sum = 0;
    for (int a = 0; a < p->followed_count; a++) {
        const value *v = &p->settings->parameters[p->followed[a].id];
        if (at->picked >> (TABLE_AXIS + a) & 1)
            sum = hypot(sum,
                        (table_place(t, a, row) - at->picks[TABLE_AXIS + a]) / (v->to - v->from));
    }
    return sum;
}

/* Returns how many. */
static size_t pick_crossings(table *t, const selection *at, int axis_number) {
    const double wanted = at->picks[TABLE_AXIS + axis_number];
    size_t count = 0;
    for (size_t row = 0; row < t->count; row++) {
        const double here = table_place(t, axis_number, row) - wanted;
        const double next =
            table_goes_on(t, row) ? table_place(t, axis_number, row + 1) - wanted : NAN;
        if (is_on_branch(t, at, row) && (here == 0 || here * next < 0))
            t->picked[row + (fabs(next) < fabs(here))] = true, count++;
    }
    return count;
}

static bool pick(table *t, const selection *at, failure *why) {
    const unsigned axes = at->picked >> TABLE_AXIS;
    size_t nearest = t->count;
    for (size_t row = 0; row < t->count; row++) {
        const bool candidate = is_on_branch(t, at, row) && (!at->fixed || row == at->index);
        t->picked[row] = candidate && (axes == 0 || at->fixed);
        if (candidate && (nearest == t->count || distance(t, at, row) < distance(t, at, nearest)))
            nearest = row;
    }
    if (nearest == t->count)
        return at->fixed
                   ? REFUSE(why, "--at: point %zu is not on that branch", at->index)
                   : REFUSE(why, "--at branch=%g: the branches are numbered from 0 to %.0f",
                            at->picks[TABLE_BRANCH], table_own(t, TABLE_BRANCH, t->count - 1));
    if (axes != 0 && !at->fixed && (axes == 3 || pick_crossings(t, at, axes == 2) == 0))
        t->picked[nearest] = true;
    return true;
}

bool table_read(table *t, const reader *file, const selection *at, failure *why) {
    const plan *p = &file->plan;
    *t = (table){.file = file, .count = p->points, .picked = calloc(p->points, sizeof *t->picked)};
    bool ok = (t->picked || NO_MEMORY(why)) &&
              (file->backend || FAIL(why, "%s is unfinished; run its command again", file->path));
    for (column_id id = 0; ok && id < p->columns.count; id++)
        if (column_is_by_point(&p->columns.at[id]))
            ok = (t->column[id] =
                      allocated(malloc(t->count * plan_width(p, id) * sizeof(double)), why)) &&
                 reader_range(file, id, 0, t->count, t->column[id], why);
    return ok && pick(t, at, why);
}

void table_free(table *t) {
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        free(t->column[id]);
    free(t->picked);
}

/* What is next to nothing beside the axis is rounding. */
phrase table_where(const table *t, size_t row, int digits) {
    const plan *p = &t->file->plan;
    phrase out = {0};
    for (int a = 0; a < p->followed_count; a++) {
        const value *v = &p->settings->parameters[p->followed[a].id];
        const double x = table_place(t, a, row);
        const bool vanishes = v->kind != VALUE_LOG_RANGE && x != v->from && x != v->to &&
                              fabs(x) < 1e-10 * (v->to - v->from);
        phrase_add(&out, "%s%s = %.*g", a ? ", " : "", p->followed[a].name, digits,
                   vanishes ? 0 : x);
    }
    return out;
}

phrase table_what(const table *t, size_t row) {
    const double period = *table_entry(t, COLUMN_PERIOD, row);
    phrase out = {0};
    phrase_add(&out, "%s %s", table_own(t, TABLE_STABLE, row) != 0 ? "stable" : "unstable",
               period > 0 ? "cycle" : "equilibrium");
    if (period > 0)
        phrase_add(&out, " of period %.0f", period);
    return out;
}
