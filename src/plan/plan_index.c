/* The order of a plan's points: as chains of links, and as slices of starts. */
#include "plan/plan.h"

size_t plan_spread_over(const plan *p, unsigned set, size_t ordinal) {
    size_t index = 0;
    for (int a = p->rank - 1; a >= 0; a--)
        if (set >> a & 1) {
            index += ordinal % p->axes[a].count * p->axes[a].stride;
            ordinal /= p->axes[a].count;
        }
    return index;
}

static size_t ordinal_in(const plan *p, unsigned set, size_t index) {
    size_t ordinal = 0;
    for (int a = 0; a < p->rank; a++)
        if (set >> a & 1)
            ordinal = ordinal * p->axes[a].count + axis_index(&p->axes[a], index);
    return ordinal;
}

/* The direction is the last axis, so its stride is 1. */
static unsigned chain_set(const plan *p) {
    return ~(1U << (p->chained - p->axes) | 1U << (p->rank - 1));
}

size_t plan_links(const plan *p) {
    return p->chained ? 2 * p->chained->count : 1;
}

size_t plan_chains(const plan *p) {
    return p->points / plan_links(p);
}

size_t plan_chain_index(const plan *p, size_t chain, size_t link) {
    const axis *a = p->chained;
    if (!a)
        return chain;
    const size_t first = plan_spread_over(p, chain_set(p), chain);
    if (link < a->count)
        return first + link * a->stride + DIRECTION_UP;
    return first + (2 * a->count - 1 - link) * a->stride + DIRECTION_DOWN;
}

void plan_locate(const plan *p, size_t index, size_t *chain, size_t *link) {
    const axis *a = p->chained;
    *chain = a ? ordinal_in(p, chain_set(p), index) : index;
    *link = a ? axis_index(a, index) : 0;
    if (a && index % 2 == DIRECTION_DOWN)
        *link = 2 * a->count - 1 - *link;
}

size_t plan_starts(const plan *p) {
    return ordinal_in(p, p->start_axes, p->points - 1) + 1;
}

size_t plan_slice_index(const plan *p, size_t slice, size_t start) {
    return plan_spread_over(p, ~p->start_axes, slice) + plan_spread_over(p, p->start_axes, start);
}

size_t plan_slice_of(const plan *p, size_t index) {
    return ordinal_in(p, ~p->start_axes, index);
}
