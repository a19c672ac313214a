/* What the GPU's kernels share: a warp takes one group, and `groups` of them are at work.
 * The target's THREADS header has the words for its threads:
 *
 *     KERNEL(blocks, name, call)  an entry point that makes the call with j, groups and slice. That
 *                                 many blocks are to fit on a multiprocessor
 *     own_warp, own_lane, own_row where the thread stands in the grid
 *     from_lane                   another lane's value, where all lanes ask together
 *     WARPS_IN_BLOCK, ROOM        where STAGES_TABLES: memory close by, for ROOM_ENTRIES of
 * ROOM_ENTRY staged_table                a wave_table in that */
#ifndef DUFFING_KERNELS_DRIVER_WARP_H
#define DUFFING_KERNELS_DRIVER_WARP_H

#include "kernels/job.h"
#include "kernels/target/target.h"

#include THREADS

/* At run time only some are compiled, a bit for each. */
#if defined(WANTED_STAGES)
#define HAS_STAGE(stage) (WANTED_STAGES >> (stage)&1)
#else
#define HAS_STAGE(stage) 1
#endif

FN stored *own_block(const job *j, int group, int lane) {
    return (stored *)j->data + (long)group * j->row.count * GROUP + lane;
}

/* For a KERNEL whose call takes the thread's `group` and `block`. */
#define IN_OWN_GROUP(call)                                                                         \
    const int group = own_warp();                                                                  \
    if (group >= groups)                                                                           \
        return;                                                                                    \
    stored *block = own_block(j, group, own_lane());                                               \
    call

#endif
