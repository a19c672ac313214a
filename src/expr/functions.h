/* The functions that an expression may call. kernels/math/functions.h has their code. */
#pragma once

#include "expr/graph.h"

typedef enum {
    FUNCTION_SIN,
    FUNCTION_COS,
    FUNCTION_TAN,
    FUNCTION_ASIN,
    FUNCTION_ACOS,
    FUNCTION_ATAN,
    FUNCTION_SINH,
    FUNCTION_COSH,
    FUNCTION_TANH,
    FUNCTION_EXP,
    FUNCTION_LOG,
    FUNCTION_SQRT,
    FUNCTION_ABS,
    FUNCTION_SIGN,
    RESERVED_FUNCTIONS, /* the names of those that follow may also be constants' */
    FUNCTION_LOG10 = RESERVED_FUNCTIONS,
    FUNCTION_ERF,
    TYPEABLE_FUNCTIONS,
    FUNCTION_WRAP = TYPEABLE_FUNCTIONS,
    FUNCTION_GATE, /* the sign within min and max, across which the rates do not jump */
    FUNCTION_NUDGE,
    FUNCTION_ROUND,
    FUNCTION_COUNT
} function_id;

typedef struct {
    const char *name, *other_name;
    double (*evaluate)(double);
    bool total;       /* finite for every moderate argument */
    int instructions; /* roughly */
} function_entry;

extern const function_entry functions[FUNCTION_COUNT];

/* The operators are among them. The list ends with a row without a name. */
typedef struct {
    const char *name;
    expression (*build)(graph *g, expression a, expression b);
    double (*evaluate)(double a, double b); /* in a value */
} function_of_two;

extern const function_of_two functions_of_two[];

/* In an equation. */
expression function_least(graph *g, expression a, expression b);
expression function_most(graph *g, expression a, expression b);
double function_power(double base, double exponent);
double function_angle(double y, double x);
double function_shield(double margin, double a);
