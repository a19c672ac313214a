/* Writes expressions as functions for the kernels. Only numbers, indices and the names in our own
 * table of functions reach the code, and nothing that a user has typed. Both give the cost in
 * instructions. */
#pragma once

#include <stdio.h>

#include "expr/graph.h"

/* Opens a function and works out its roots as root0, root1, ... */
int emit_body(graph *g, const char *signature, const expression *roots, int count, FILE *out);

/* A whole one, which leaves them in its argument `out`. */
int emit_function(graph *g, const char *signature, const expression *roots, int count, FILE *out);
