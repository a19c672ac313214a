#include "solve/results.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/checksum.h"

bool results_allocate(results *out, const column_list *list, size_t points, failure *why) {
    *out = (results){.columns = list};
    for (column_id id = 0; id < list->count; id++)
        if (list->at[id].bytes * points > 0 &&
            !(out->data[id] = array_allocate(list->at[id].bytes * points)))
            return NO_MEMORY(why);
    return true;
}

bool results_create(results *out, const run_spec *r, size_t points, failure *why) {
    column_list *list = malloc(sizeof *list);
    *out = (results){0};
    if (!list)
        return NO_MEMORY(why);
    columns_make(list, r, false);
    return results_allocate(out, list, points, why);
}

void results_free(results *out) {
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        free(out->data[id]);
    free((void *)out->columns);
    *out = (results){0};
}

/* Targets differ in the payload of a NaN, and models in the sign of a zero. */
static double canonical(double x) {
    return isnan(x) ? NAN : x + 0.0;
}

/* The checksum is over the numbers as doubles, which is how a reader gets them. */
static inline void fill_entries(results *r, size_t i, size_t index, entry_filler *fill,
                                const void *user) {
    uint64_t sum = index + 1;
    for (column_id id = 0; id < r->columns->count; id++) {
        const column *c = &r->columns->at[id];
        if (!r->data[id] || id == COLUMN_CHECKSUM)
            continue;
        double whole = 0, *to = c->type == TYPE_DOUBLE ? results_doubles(r, id, i) : &whole;
        fill(user, id, to);
        for (size_t k = 0; k < c->width; k++)
            to[k] = canonical(to[k]);
        sum = checksum_numbers(sum, to, c->width);
        if (c->type == TYPE_INT32)
            *results_int32(r, id, i) = (int32_t)whole;
        else if (c->type == TYPE_INT8)
            *results_int8(r, id, i) = (int8_t)whole;
    }
    *results_int32(r, COLUMN_CHECKSUM, i) = (int32_t)checksum_half(sum);
}

typedef struct {
    const column_list *columns;
    const outcome *outcome;
} solved_point;

static inline void fill_from_outcome(const void *user, column_id id, double *to) {
    const column *c = &((const solved_point *)user)->columns->at[id];
    const outcome *o = ((const solved_point *)user)->outcome;
    if (c->role == ROLE_MEASURE || c->role == ROLE_MEASURE_ERROR) {
        *to = (c->role == ROLE_MEASURE ? o->measures : o->measure_errors)[c->measure];
        return;
    }
    const bool blank = o->lost && c->type == TYPE_DOUBLE && !c->outlasts_orbit &&
                       !(c->outlasts_stop && o->status == STATUS_STOPPED);
    for (size_t k = 0; blank && k < c->width; k++)
        to[k] = NAN;
    if (!blank)
        c->fill(o, to);
}

void results_fill(results *r, size_t i, const outcome *o) {
    fill_entries(r, i, o->trial->point->index, fill_from_outcome, &(solved_point){r->columns, o});
}

void results_fill_by(results *r, size_t index, entry_filler *fill, const void *user) {
    fill_entries(r, index, index, fill, user);
}

results results_from(const results *all, size_t first) {
    results rest = *all;
    for (column_id id = 0; id < all->columns->count; id++)
        if (rest.data[id])
            rest.data[id] = (char *)rest.data[id] + first * all->columns->at[id].bytes;
    return rest;
}

double *results_tabulate(const attractor_list *found, column_id id, size_t slice, size_t rows,
                         double *to) {
    if (id == COLUMN_BASIN_ENTROPY) {
        *to = found->slices[slice].entropy;
        return to + 1;
    }
    for (size_t row = 0; row < rows; row++) {
        const double *entry = attractor_list_at(found, slice, row);
        if (id == COLUMN_ATTRACTOR_STATE)
            for (int i = 0; i < found->dimension; i++)
                *to++ = entry ? entry[ENTRY_STATE + i] : NAN;
        else
            *to++ =
                entry ? entry[id == COLUMN_ATTRACTOR_PERIOD ? ENTRY_PERIOD : ENTRY_FRACTION] : 0;
    }
    return to;
}
