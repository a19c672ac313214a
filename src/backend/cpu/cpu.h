/* The CPU backend: SIMD within a core, OpenMP across cores. */
#pragma once

#include "backend/backend.h"

/* An instruction set. mk/targets.mk lists them, from the plainest to the widest. */
typedef struct {
    const char *name;  /* of its header in kernels/target */
    const char *flags; /* for the compiler */
    bool (*is_supported)(void);
} instruction_set;

extern const instruction_set instruction_sets[];

typedef struct {
    char name[96];
    int threads; /* that this process takes by default */
    int cores;   /* the physical ones that it can keep busy */
    int isa;     /* the widest that works, or the one that DUFFING_ISA names */
} cpu_info;

/* The CPUs that this process can keep busy, and the threads to start by default on that many. */
int cpu_allotted(void);
int cpu_threads(int cpus);

bool cpu_choose_isa(int *isa, failure *why);
bool cpu_describe(cpu_info *info, failure *why);
pace cpu_pace(int isa, int cores);
int cpu_lanes(int isa, int precision);

/* As a result file has it. */
phrase cpu_name(int isa, int threads);

/* As cpu_driver opens it. */
backend *cpu_open(int threads, failure *why);

/* For a caller that runs them itself, while that backend is open. NULL on failure. */
const cpu_kernels *cpu_kernels_for(backend *cpu, const kernel_order *order, failure *why);
