/* OpenCL C 1.2: a work-item has one point, and a work-group is a group. c.h explains the words.
 * The host sets GROUP_SIZE, and LOCAL_MEMORY where that is faster than the rest and worth barriers.
 * It has put opencl_prologue.h before all else. */
#ifndef DUFFING_KERNELS_TARGET_OPENCL_H
#define DUFFING_KERNELS_TARGET_OPENCL_H

#define FN static inline __attribute__((always_inline))
#define CALLED_FN static __attribute__((noinline))
#define TABLE_OF const
#define RARELY(condition) (condition)

#include "kernels/target/unrolling.h"

enum { GROUP = GROUP_SIZE, MAX_INTERLEAVED = 1 };

#define any_in_group(where) (where)
#define THREADS "kernels/driver/threads_opencl.h"

#define FMA fma
#define SQRT sqrt
#if defined(SINGLE)
#define bits_of as_uint
#define real_of as_float
#else
#define bits_of as_ulong
#define real_of as_double
#endif

#include "kernels/job.h"
#include "kernels/target/one_lane.h"

#if defined(LOCAL_MEMORY)
/* What a kernel passes on as its job, since only a kernel can declare local memory. */
typedef struct {
    job j;
    __local scalar *exchange; /* a number for each lane */
    __local void *room;       /* for tables */
} local_job;

#define NEARBY __local
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

FN int any_in_step(const job *j, mask where) {
    __local scalar *exchange = ((const local_job *)j)->exchange;
    int found = 0;
    exchange[get_local_id(0)] = (scalar)where;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int lane = 0; lane < GROUP; lane++)
        found |= exchange[lane] != 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return found;
}
#else
#define any_in_step(j, where) (where)
#define sync_group() ((void)0)
#endif

#endif
