/* The syntax of maps: x[n+1] = r*x[n]*(1 - x). Further on, x[n+1] is x with one prime, and n is t.
 */
#pragma once

#include "model/names.h"

/* Tells whether the statement at the parser's place gives a next value, and notes what counts the
 * iterations. */
bool iteration_recognise(names *n, bool *is_next);

/* After a name: takes its [n] or [n+1], if it has one. */
bool iteration_take(parser *p, symbol *s);

/* Whether a plain name stands for the number of the iteration. */
bool iteration_is_counter(names *n, const symbol *s);
