/* The kernels of own.h for the CPU. A model header comes first. ENTRY names the set. */
#ifndef DUFFING_KERNELS_DRIVER_OWN_CPU_H
#define DUFFING_KERNELS_DRIVER_OWN_CPU_H

#include "kernels/driver/block.h"
#include "kernels/driver/own.h"

RARE_FN void start_group(const job *j, int group) {
    start(j, group, block_of(j, group));
}

LONG_FN void finish_group(const job *j, int group) {
    finish(j, group, block_of(j, group));
}

#if !defined(PART) || PART == LOOP_PART
static int interleaved(int features) {
    (void)features;
    return INTERLEAVED;
}

static void run_slice(const job *j, int group, int wide, const job_slice *slice) {
    integrate(j, group, block_of(j, group), wide ? INTERLEAVED : 1, slice);
}

const cpu_kernels ENTRY = {LANES, interleaved, start_group, run_slice, finish_group};
#endif

#endif
