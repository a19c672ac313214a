/* The functions of one argument that an equation may call. kernels/functions.h has their code. */
#ifndef DUFFING_EQUATION_FUNCTIONS_H
#define DUFFING_EQUATION_FUNCTIONS_H

#include <stdbool.h>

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
    TYPEABLE_FUNCTIONS,
    FUNCTION_WRAP = TYPEABLE_FUNCTIONS,
    FUNCTION_GATE, /* the sign within min and max, across which the rates do not jump */
    FUNCTION_COUNT
} function_id;

typedef struct {
    const char *name, *other_name;
    double (*evaluate)(double);
    bool total;       /* finite for every moderate argument */
    int instructions; /* roughly */
} function_entry;

extern const function_entry functions[FUNCTION_COUNT];

double function_power(double base, double exponent);

#endif
