/* The adaptive kernels for the CPU. A model header comes first. ENTRY names the set. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_CPU_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_CPU_H

#include "kernels/driver/adaptive.h"
#include "kernels/driver/block.h"

RARE_FN void start_group(const job *j, int group) {
    start(j, j->groups[group], block_of(j, group));
}

RARE_FN void finish_group(const job *j, int group) {
    finish(j, j->groups[group], block_of(j, group));
}

#if !defined(PART) || PART == LOOP_PART
static int interleaved(int features) {
    (void)features;
    return 1;
}

static void run_slice(const job *j, int group, int wide, const job_slice *slice) {
    (void)wide;
    integrate(j, j->groups[group], block_of(j, group), slice->count);
}

const cpu_kernels ENTRY = {LANES, interleaved, start_group, run_slice, finish_group};
#endif

#endif
