#pragma once

#include <stdint.h>

/* The next of a seeded sequence, from -1 to 1. */
static inline double uniform(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}
