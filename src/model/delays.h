/* Delayed values, as in x(t - tau). In the expressions each is a further OP_STATE leaf, after those
 * of the variables. */
#pragma once

#include "model/reading.h"

/* For the parser, which stands after the bracket: whether this is a variable at another time. */
bool delays_knows(names *n, const char *name);
bool delays_take(names *n, const symbol *s, expression *result);

/* After the laws. */
bool delays_read(ode_system *s);

/* Refuses an expression of the final state alone that has one. */
bool delays_check_present(ode_system *s, int place, expression e);
