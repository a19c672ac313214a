/* The result of following: one table on the axis `point`, each branch in order along its arc. */
#pragma once

#include "plan/plan.h"

enum { USUAL_MAX_PERIOD = 8 };

static inline int table_longest_period(const plan *p) {
    return p->settings->max_period > 0 ? p->settings->max_period : USUAL_MAX_PERIOD;
}

/* These numbers are part of the file format. */
typedef enum {
    ROW_REGULAR,
    ROW_FOLD,
    ROW_DOUBLING,
    ROW_BRANCHING,
    ROW_TORUS,
    ROW_HOPF,
    ROW_CUSP,
    ROW_END,
    ROW_KINDS
} row_kind;

/* Why a branch ends at a row. Likewise. */
typedef enum {
    REASON_NONE,
    REASON_EDGE,
    REASON_CLOSED,
    REASON_JUNCTION,
    REASON_GRAZING,
    REASON_HOMOCLINIC,
    REASON_UNBOUNDED,
    REASON_MAX_PERIOD,
    REASON_RESONANCE,
    REASON_STALLED,
    REASON_LIMIT,
    REASON_COUNT
} row_reason;

/* These end with NULL. */
extern const char *const row_kind_names[ROW_KINDS + 1], *const row_reason_names[REASON_COUNT + 1];

/* The columns that only a table has. One for each followed axis starts at TABLE_AXIS. */
typedef enum {
    TABLE_BRANCH,
    TABLE_AXIS,
    TABLE_KIND = TABLE_AXIS + MAX_FOLLOWED,
    TABLE_STABLE,
    TABLE_REASON,
    TABLE_COLUMNS
} table_column;

static inline column_id table_column_id(const plan *p, table_column c) {
    return (column_id)(p->first_own_column + c);
}

/* Refuses what cannot be followed. Else it turns the sweep's plan into that of a table. */
bool table_plan(plan *p, failure *why);

/* With that many sections of each cycle. */
void table_resize(plan *p, size_t rows, int sections);

/* The plan of the sweep over which the table's branches were sought. It lasts as long as `table`
 * does, and is not freed. */
plan table_grid(const plan *table);
