/* What the system allots to a process: CPUs, by its affinity, its cgroups and Slurm, and GPUs. */
#pragma once

#include <stdint.h>

enum { MAX_CPU_LIMITS = 16 };

/* Processes on one machine compare theirs to learn what they have in common. */
typedef struct {
    struct {
        int cpus;
        uint64_t pool; /* equal in processes that draw on the same CPUs; 0 if they are its own */
    } limits[MAX_CPU_LIMITS];
    int limit_count;
    uint64_t gpus; /* equal in processes that see the same GPUs */
} allotment;

/* One process's part. */
typedef struct {
    int cpus;
    int gpu_place, gpu_sharers; /* among those that see the same GPUs, itself included */
} portion;

/* Of this process, without starting CUDA. `root` goes before /proc, /sys and /dev. */
allotment allotment_read(const char *root);

/* The part of process `own`, among the `count` on a machine. */
portion allotment_share(const allotment *all, int count, int own);
