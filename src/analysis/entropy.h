/* The Gibbs entropy of the labels in one box of starts. Its mean over the boxes is the basin
 * entropy (Daza et al. 2016). */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { BOX_SIDE = 5 };

/* In natural logarithms. A label is an attractor's number, or NO_ATTRACTOR. */
double entropy_of_box(const int32_t *labels, size_t cells);
