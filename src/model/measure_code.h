/* The functions that kernels/measure/tally.h asks of a model. */
#pragma once

#include <stdio.h>

#include "expr/lower.h"
#include "model/system.h"

enum { MAX_TONES = 16, MAX_SIGNALS = 2 * MAX_OF_A_KIND + 1 };

typedef struct {
    /* Set these three. */
    expression omega; /* of a forced equation, or NO_NODE */
    bool sixth_order, indicators;
    int tone_count, signal_count;
    bool uses_clock;
    expression rates[MAX_TONES]; /* angular, as mathematics */
    /* As instructions. */
    expression tones[MAX_TONES], shifts[MAX_OF_A_KIND];
    expression sums[MAX_OF_A_KIND], ends[MAX_OF_A_KIND];
    expression signals[2 * MAX_SIGNALS], bends[MAX_SIGNALS];
} measure_code;

void measure_code_lower(ode_system *s, lowering *l, measure_code *code);

/* It counts only where WITH_MEASURES is defined. Returns the instructions in a step, roughly. */
int measure_code_write(ode_system *s, const measure_code *code, FILE *out);
