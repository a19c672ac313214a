/* Over the last periods of a part, a forced orbit looks out for its return to where it stood at
 * their start. The host takes a close one for a hint that it has settled, and checks that. */
#ifndef DUFFING_KERNELS_MEASURE_RECURRENCE_H
#define DUFFING_KERNELS_MEASURE_RECURRENCE_H

#include "kernels/job.h"
#include "kernels/math/elementary.h"

#define NEAR_RETURN 3e-3 /* of a variable's size */
#define CLOSER_RETURN 30 /* times, for a longer cycle to count instead of a shorter one */

/* At the end of a period, with `left` more in the part. A group that is `in_step` calls this as
 * one, and two of its lanes may then share a point: both must have read before either writes. */
FN void note_return(int in_step, const job *j, stored *block, mask where, real left, const real *y,
                    const real *size) {
    const int row = j->row.returns;
    mask first = both(where, left == splat(j->returns));
    real gap = splat(0), closest = get(block, row + RETURN_GAP);
    EACH (i, DIM) {
        real apart = y[i] - get(block, row + RETURN_ANCHOR + i);
        if (HAS_ANGLES && j->angles >> i & 1)
            apart = less_turns(apart, turns_in(apart));
        gap = larger(gap, magnitude(apart) / size[i]);
    }
    mask closer = both(both(where, left < splat(j->returns)), gap * splat(CLOSER_RETURN) < closest);
    if (in_step)
        sync_group();
    put_where(block, either(first, closer), row + RETURN_GAP,
              choose(first, splat(NEAR_RETURN * CLOSER_RETURN), gap));
    put_where(block, either(first, closer), row + RETURN_LAG, splat(j->returns) - left);
    EACH (i, DIM)
        put_where(block, first, row + RETURN_ANCHOR + i, y[i]);
}

/* The same, with one size for all variables. */
FN void look_for_return(int in_step, const job *j, stored *block, int left, const real *y) {
    real common = get(block, j->row.scale), size[DIM];
    EACH (i, DIM)
        common = larger(common, magnitude(y[i]));
    EACH (i, DIM)
        size[i] = common;
    note_return(in_step, j, block, common > splat(0), splat(left), y, size);
}

#endif
