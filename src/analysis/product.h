/* The eigenvalues of a product of matrices, of which a large one would drown the rest if the
 * product were formed. */
#pragma once

#include "analysis/stability.h"

/* Of A_(count-1) ... A_1 A_0, each n x n, one after another. They are sorted as a cycle's
 * multipliers are. The matrices are used up. */
void product_eigenvalues(int n, int count, double *matrices, multiplier_list *out);
