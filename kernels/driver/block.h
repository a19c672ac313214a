/* Where a group's rows lie. */
#ifndef DUFFING_KERNELS_DRIVER_BLOCK_H
#define DUFFING_KERNELS_DRIVER_BLOCK_H

#include "kernels/job.h"
#include "kernels/target/target.h"

FN stored *block_of(const job *j, int group) {
    return (stored *)j->data + (long)group * j->row.count * GROUP;
}

#endif
