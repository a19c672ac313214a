/* Truth as a number, 1 or 0, and the functions that jump. All are written in terms of sign, so that
 * their switches are located like its own. */
#pragma once

#include "expr/graph.h"

enum { MOST_ARGUMENTS = 3 };

/* The comparisons, `and` and `or` are among them. The list ends with a row without a name. */
typedef struct {
    const char *name;
    int count; /* of arguments */
    expression (*build)(graph *g, const expression *arguments);
} logic_function;

extern const logic_function logic_functions[];

/* NULL if there is none. */
const logic_function *logic_find(const char *name);

/* On numbers. NaN without memory. */
double logic_evaluate(const logic_function *f, const double *arguments);
