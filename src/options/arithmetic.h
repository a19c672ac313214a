/* Numbers as users type them: 1.88, 2e-3, 8/3, 2*pi, 2^20, sqrt(2).
 *
 * equation/parse.c cannot serve here: it minds case, speaks of names and statements, and rounds a
 * whole power above 64 in another way, which would change the bits of values in stored configs. */
#ifndef DUFFING_OPTIONS_ARITHMETIC_H
#define DUFFING_OPTIONS_ARITHMETIC_H

#include "base/failure.h"

/* The result is always finite. */
bool arithmetic_parse(const char *text, double *result, failure *why);

#endif
