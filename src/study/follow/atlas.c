#include "study/follow/atlas.h"

#include <stdlib.h>

#include "base/array.h"

void atlas_add(const problem *p, atlas *a, branch *b) {
    if (a->count == MOST_BRANCHES)
        p->shop->overfull = true;
    if (b->arms[0].count > 0 && a->count < MOST_BRANCHES &&
        (ARRAY_RESERVE(a->branches, a->room, a->count + 1) || problem_keep(p, NULL)))
        a->branches[a->count++] = *b;
    else
        branch_free(b);
    *b = (branch){0};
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
