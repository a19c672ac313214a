/* What a name on the command line stands for: an axis, a variable, or one number of a dataset. */
#pragma once

#include "plot/scale.h"
#include "report/walk.h"

typedef enum {
    QUANTITY_NONE,
    QUANTITY_AXIS, /* of a sweep or of a table, or a column of --points */
    QUANTITY_VARIABLE,
    QUANTITY_TIME,
    QUANTITY_DATASET,
    QUANTITY_SPECTRUM /* the dataset `power`, or its scale */
} quantity_kind;

typedef struct {
    quantity_kind kind;
    const plan *plan;
    const axis *axis;
    column_id column; /* for a variable, the state at the end */
    size_t entry;     /* within that */
} quantity;

enum { MOST_LISTED = 9 };

/* Adds to a list. A dataset with a few numbers for each point, such as `spectrum`, gives them all.
 */
bool quantity_find(const plan *p, const char *name, quantity list[MOST_LISTED], size_t *count,
                   failure *why);

quantity quantity_of_axis(const plan *p, const axis *a);
quantity quantity_of_variable(const plan *p, int variable);
quantity quantity_of_column(const plan *p, column_id id);

/* As it is typed. */
phrase quantity_name(const quantity *q);

/* For an axis, and more briefly for a heading. */
phrase quantity_label(const quantity *q);
phrase quantity_word(const quantity *q);

/* Whether it is drawn without being asked for: a measure or an indicator. */
bool quantity_is_measure(const column *c);

/* The column with its error bars, or NULL. */
const column *quantity_errors(const quantity *q);

spacing quantity_spacing(const quantity *q);

/* The axis of the sweep along which it changes alone, or NULL. */
const axis *quantity_swept_axis(const quantity *q);

typedef struct {
    size_t index;
    kind flag;                   /* or 0 where the status is ok */
    double values[SIDES], error; /* the error is that of the first */
} reading;

typedef void reading_visitor(void *user, const reading *r);

/* Visits a selection of a sweep. Quantities that are NULL or none, and lost values, read as NaN. */
bool quantity_walk(const reader *file, const selection *at, const quantity *const wanted[SIDES],
                   reading_visitor *visit, void *user, failure *why);
