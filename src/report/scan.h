/* Reads a selection's points in row-major order, some thousands at a time. */
#pragma once

#include <math.h>

#include "plan/selection.h"
#include "store/reader.h"

#define SCAN_OF(id) ((uint64_t)1 << (id))

typedef struct {
    const reader *file;
    selection at;
    size_t done, count;          /* points before this batch, and in it */
    double *column[MAX_COLUMNS]; /* NULL for those that are not read */
    size_t width[MAX_COLUMNS];   /* numbers for each point; 0 for those */
} scan;

/* Gives false to end the scan early. */
typedef bool scan_visitor(void *user, const scan *batch);

/* Hands out each batch, with those of the datasets in the mask `wanted` that the file has. */
bool scan_file(const reader *file, const selection *at, uint64_t wanted, scan_visitor *visit,
               void *user, failure *why);

/* Number k of the batch's point i, or NaN if there is none. */
static inline double scan_value(const scan *s, column_id id, size_t i, size_t k) {
    return k < s->width[id] ? s->column[id][i * s->width[id] + k] : NAN;
}

/* That point's flat index in the sweep. */
static inline size_t scan_index(const scan *s, size_t i) {
    return selection_index(&s->at, &s->file->plan, s->done + i);
}
