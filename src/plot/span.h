/* An interval that grows to hold numbers. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double low, high;
} span;

#define EMPTY_SPAN ((span){INFINITY, -INFINITY})

static inline bool span_is_empty(span s) {
    return !(s.low <= s.high);
}

static inline bool span_holds(span s, double x) {
    return x >= s.low && x <= s.high;
}

static inline double span_width(span s) {
    return s.high - s.low;
}

static inline double span_middle(span s) {
    return s.low / 2 + s.high / 2;
}

static inline double span_magnitude(span s) {
    return fmax(fabs(s.low), fabs(s.high));
}

/* Passes over NaN and infinities. */
static inline void span_add(span *s, double x) {
    if (isfinite(x)) {
        s->low = x < s->low ? x : s->low;
        s->high = x > s->high ? x : s->high;
    }
}

static inline void span_join(span *s, span other) {
    span_add(s, other.low);
    span_add(s, other.high);
}

/* A range to draw it in: with a margin, and never so narrow that rounding errors fill it. */
static inline span span_framed(span s) {
    if (span_is_empty(s) || span_magnitude(s) < 1e-200)
        return (span){-1, 1};
    const double margin = fmax(0.05 * span_width(s), 0.002 * span_magnitude(s));
    return (span){s.low - margin, s.high + margin};
}
