#include "study/follow/atlas.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define MOST_STEPS 2e7
#define DEGENERATE 1e-4 /* a factor of the fold's test */
#define SLICE_SHARE 0.1 /* of those, for one line of two axes */

enum { MOST_BRANCHES = 500, SAMPLES = 15 };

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

static bool ends_short(const solution *end) {
    return end->reason == REASON_STALLED || end->reason == REASON_LIMIT ||
           end->reason == REASON_HOMOCLINIC ||
           (end->reason == REASON_JUNCTION && end->found.critical.next_to_fold < DEGENERATE);
}

static bool lies_on(const problem *p, const branch *part, const branch *whole) {
    const size_t count = branch_count(part);
    for (size_t k = 1; k <= SAMPLES; k++)
        if (!branch_passes(p, whole, branch_row(part, count * k / (SAMPLES + 1))))
            return false;
    return true;
}

void atlas_drop_parts(const problem *p, atlas *a) {
    for (size_t i = a->count; i-- > 0;) {
        branch *own = &a->branches[i];
        const bool cut =
            ends_short(branch_row(own, 0)) || ends_short(branch_row(own, branch_count(own) - 1));
        size_t other = cut ? 0 : a->count;
        while (other < a->count && (other == i || !lies_on(p, own, &a->branches[other])))
            other++;
        if (other < a->count) {
            branch_free(own);
            memmove(own, own + 1, (--a->count - i) * sizeof *own);
        }
    }
}

void atlas_free(atlas *a) {
    while (a->count > 0)
        branch_free(&a->branches[--a->count]);
    free(a->branches);
    *a = (atlas){0};
}
