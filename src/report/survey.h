/* Counts and extremes over a selection of a result file, in one pass with little memory. */
#ifndef DUFFING_REPORT_SURVEY_H
#define DUFFING_REPORT_SURVEY_H

#include "analysis/moments.h"
#include "store/reader.h"
#include "sweep/selection.h"

#define NO_POINT SIZE_MAX

/* Hands out a selection's points in row-major order, some thousands at a time. */
typedef struct {
    const reader *file;
    selection at;
    size_t done, count; /* points before this batch, and in it */
    size_t corner;      /* the batch as a box */
    size_t size[MAX_AXES];
} scan;

enum { SCAN_BATCH = 16384 };

/* Moves to the next batch, or to the first of a scan that has only `file` and `at` set. */
bool scan_next(scan *s);

bool scan_read(const scan *s, dataset_id id, double *values, failure *why);

static inline size_t scan_index(const scan *s, size_t i) {
    return selection_index(&s->at, &s->file->plan, s->done + i);
}

typedef struct {
    size_t points;
    size_t statuses[STATUS_COUNT];
    /* The rest is of the points whose status is ok. */
    size_t regimes[REGIME_COUNT];
    size_t highest, lowest; /* the points with those exponents, or NO_POINT */
    moments exponents;
} survey;

bool survey_take(const reader *file, const selection *at, survey *out, failure *why);

#endif
