/* A parameter's value: one number, a range FROM:TO:COUNT[:log], or a list. */
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "base/failure.h"

#define MAX_POINTS 4e9

/* A column is a list that has no axis of its own: see design.h. */
typedef enum { VALUE_SINGLE, VALUE_RANGE, VALUE_LOG_RANGE, VALUE_LIST, VALUE_COLUMN } value_kind;

typedef struct {
    value_kind kind;
    size_t count;
    double from, to; /* of a list: its least and greatest */
    double *list;    /* every entry, unless it is a single number or a very long range */
} value;

bool value_parse(const char *text, value *v, failure *why);

/* An axis of these, at least one, to the bit and in their order. */
bool value_of_numbers(const double *numbers, size_t count, value *v, failure *why);

void value_free(value *v);

double value_at(const value *v, size_t i);

static inline bool value_makes_axis(const value *v) {
    return v->kind != VALUE_SINGLE && v->kind != VALUE_COLUMN;
}

bool value_rises(const value *v);

/* As text that parses to the same bits. */
void value_print(const value *v, FILE *out);
