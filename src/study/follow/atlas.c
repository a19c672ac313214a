#include "study/follow/atlas.h"

#include <stdlib.h>

#include "base/array.h"

#define MOST_STEPS 2e7
#define SLICE_SHARE 0.1 /* of those, for one line of two axes */

enum { MOST_BRANCHES = 500 };

void atlas_add(const problem *p, atlas *a, branch *b) {
    for (size_t i = 0; i < branch_count(b); i++)
        a->steps += branch_row(b, i)->found.steps;
    if (b->arms[0].count > 0 &&
        (ARRAY_RESERVE(a->branches, a->room, a->count + 1) || problem_keep(p, NULL)))
        a->branches[a->count++] = *b;
    else
        branch_free(b);
    *b = (branch){0};
}

bool atlas_is_full(const problem *p, const atlas *a) {
    const bool slice = p->axis_count < p->plan->followed_count;
    const bool full =
        a->count >= MOST_BRANCHES || a->steps > MOST_STEPS * (slice ? SLICE_SHARE : 1);
    if (full)
        p->shop->overfull = true;
    return full;
}

bool atlas_passes(const problem *p, const atlas *a, const solution *target) {
    for (size_t i = a->count; i-- > 0;)
        if (branch_passes(p, &a->branches[i], target))
            return true;
    return false;
}

void atlas_free(atlas *a) {
    while (a->count > 0)
        branch_free(&a->branches[--a->count]);
    free(a->branches);
    *a = (atlas){0};
}
