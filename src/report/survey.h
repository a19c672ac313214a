/* Counts and extremes over a selection of a result file, in one pass with little memory. */
#pragma once

#include "analysis/moments.h"
#include "plan/selection.h"
#include "store/reader.h"

#define NO_POINT SIZE_MAX

typedef struct {
    size_t points;
    size_t statuses[STATUS_COUNT];
    /* The rest is of the points whose status is ok. */
    size_t regimes[REGIME_COUNT];
    size_t highest, lowest; /* the points with those exponents, or NO_POINT */
    size_t beyond_target;   /* with their error bars */
    moments exponents;
} survey;

bool survey_take(const reader *file, const selection *at, survey *out, failure *why);
