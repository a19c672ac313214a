/* One way of running the sweep: sized to the time allowed, checked, and then timed. */
#pragma once

#include "bench/bench.h"
#include "bench/sweep.h"

enum { USUAL_PERIODS = 1000, MOST_POINTS = 1 << 20 };

typedef struct {
    const char *name;
    place at;
    bool textbook;
    sweep sweep;
} trial;

static inline int trial_precision(const trial *t) {
    return t->sweep.mode.single ? PRECISION_SINGLE : PRECISION_DOUBLE;
}

/* Chooses the sweep's points and periods. */
bool trial_size(const bench *b, trial *t, failure *why);

/* Fails unless a short run of the same points, and so of the same kernels, is right. */
bool trial_check(const bench *b, const trial *t, failure *why);

/* The shortest times of at least one run. */
bool trial_time(const bench *b, const trial *t, double allowance, timing *best, failure *why);

/* The threads, size and steps a second. */
sheet_row trial_row(const trial *t, table_id table, const timing *best);
