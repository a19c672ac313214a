/* Visits the points of a selection one by one, in little memory. */
#pragma once

#include "plan/selection.h"
#include "store/reader.h"

/* A point's regime, or else the flag that it has. */
typedef unsigned kind;
enum {
    KIND_ESCAPED = REGIME_COUNT,
    KIND_UNRESOLVED,
    KIND_PENDING,
    KIND_STOPPED,
    KIND_UNDEFINED,
    KIND_COUNT
};

enum { LATER_EXPONENTS = 3 }; /* that are shown, after the largest */

static inline bool kind_is_flag(kind k) {
    return k >= REGIME_COUNT;
}

/* 0 for the status ok. */
static inline kind kind_of_status(status verdict) {
    return verdict == STATUS_OK ? 0 : KIND_ESCAPED + verdict - STATUS_ESCAPED;
}

const char *kind_name(kind k);

/* NaN stands for what the file does not have. */
typedef struct {
    size_t index;
    kind kind;
    double exponent, error, amplitude, period, attractor, time_run;
    double later_exponents[LATER_EXPONENTS];
} finding;

typedef void visitor(void *user, const finding *f);

bool walk(const reader *file, const selection *at, visitor *visit, void *user, failure *why);

bool walk_to(const reader *file, size_t index, finding *out, failure *why);
