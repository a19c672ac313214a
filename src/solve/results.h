/* The solved columns of some points, each laid out as in the file. */
#pragma once

#include "analysis/attractor_list.h"
#include "solve/columns.h"

typedef struct {
    const column_list *columns;
    void *data[MAX_COLUMNS]; /* NULL for those that the solver does not give */
} results;

/* With a list of columns of its own. The caller frees them, whatever the outcome. */
bool results_create(results *out, const run_spec *r, size_t points, failure *why);
void results_free(results *out);

/* With a list that it borrows. The caller frees the data, whatever the outcome. */
bool results_allocate(results *out, const column_list *list, size_t points, failure *why);

/* Writes entry i of every column. */
void results_fill(results *r, size_t i, const outcome *o);

/* The same for results that hold all points, with each column's numbers from `fill`. */
typedef void entry_filler(const void *user, column_id id, double *to);
void results_fill_by(results *r, size_t index, entry_filler *fill, const void *user);

/* The same memory, from point `first` on. */
results results_from(const results *all, size_t first);

/* A slice's entry in a table of attractors with that many rows. Returns the entry's end. */
double *results_tabulate(const attractor_list *found, column_id id, size_t slice, size_t rows,
                         double *to);

/* Point i's entries. Each function serves the columns of one type. */
static inline double *results_doubles(const results *r, column_id id, size_t i) {
    return (double *)r->data[id] + i * r->columns->at[id].width;
}

static inline int32_t *results_int32(const results *r, column_id id, size_t i) {
    return (int32_t *)r->data[id] + i;
}

static inline int8_t *results_int8(const results *r, column_id id, size_t i) {
    return (int8_t *)r->data[id] + i;
}
