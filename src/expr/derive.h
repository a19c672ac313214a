/* Symbolic differentiation. */
#pragma once

#include "expr/graph.h"

/* With respect to a leaf. It is exactly ZERO if the expression does not hold the leaf. */
expression derive(graph *g, expression e, expression leaf);

/* Whether the leaf occurs within a sign(), min() or max(), whose step no derivative shows. */
bool derive_misses(graph *g, expression e, expression leaf);
