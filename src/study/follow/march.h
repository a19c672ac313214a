/* Pseudo-arclength continuation: step after step along an arc, until it ends. */
#pragma once

#include "study/follow/arc.h"

typedef enum {
    FROM_A_SEED,     /* both ways */
    FROM_A_CROSSING, /* both ways from a branch point, whose tangent has turned off */
    FROM_A_BIRTH     /* one way: from a doubling or a Hopf point */
} outset;

/* Takes the start over. The caller frees the branch. */
void march_from(const problem *p, solution *start, outset how, branch *out);
