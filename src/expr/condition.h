/* Conditions: comparisons, joined by `and` and `or`. */
#pragma once

#include "expr/parse.h"

enum { MAX_COMPARISONS = 8 };

/* A margin is negative where its condition holds, and passes through 0 as that turns true. So < and
 * <= are the same. */
typedef struct {
    expression margin;
    int count;
    expression comparisons[MAX_COMPARISONS]; /* the margin of each */
} condition;

bool parse_condition(parser *p, condition *out);
