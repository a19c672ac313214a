/* The table of a followed result, in memory, and the rows that a selection picks from it. */
#pragma once

#include "plan/selection.h"
#include "plan/table.h"
#include "store/reader.h"

typedef struct {
    const reader *file;
    size_t count;
    double *column[MAX_COLUMNS]; /* NULL for those that the file does not have */
    bool *picked;
} table;

/* A value of an axis picks the nearest row wherever a branch passes it, and values of two axes the
 * one nearest row. The caller frees the table, whatever the outcome. */
bool table_read(table *t, const reader *file, const selection *at, failure *why);
void table_free(table *t);

/* Whether the selection is of single rows, rather than of whole branches. */
static inline bool table_picks_rows(const selection *at) {
    return at->fixed || at->picked >> TABLE_AXIS;
}

static inline const double *table_entry(const table *t, column_id id, size_t row) {
    return t->column[id] + row * plan_width(&t->file->plan, id);
}

static inline double table_own(const table *t, table_column c, size_t row) {
    return *table_entry(t, table_column_id(&t->file->plan, c), row);
}

static inline double table_place(const table *t, int axis_number, size_t row) {
    return table_own(t, (table_column)(TABLE_AXIS + axis_number), row);
}

/* Whether the next row is of the same branch. */
static inline bool table_goes_on(const table *t, size_t row) {
    return row + 1 < t->count &&
           table_own(t, TABLE_BRANCH, row + 1) == table_own(t, TABLE_BRANCH, row);
}

/* One past the last row of that row's branch. */
size_t table_branch_end(const table *t, size_t row);

/* "omega = 1.6462496114", with both axes if there are two. */
phrase table_where(const table *t, size_t row, int digits);

/* "stable cycle of period 2", or "unstable equilibrium". */
phrase table_what(const table *t, size_t row);
