/* The CPU backend: SIMD within a core, OpenMP across cores. */
#ifndef DUFFING_BACKEND_CPU_H
#define DUFFING_BACKEND_CPU_H

#include "backend/backend.h"

typedef enum { ISA_ID_SCALAR, ISA_ID_AVX2, ISA_ID_AVX512, ISA_COUNT } isa_id;

typedef struct {
    char name[96];
    int threads; /* that this process may use */
    int cores;   /* the physical ones behind them */
    isa_id isa;  /* the widest that works, or the one that DUFFING_ISA names */
} cpu_info;

extern const char *const isa_names[ISA_COUNT];

bool cpu_supports(isa_id isa);
bool cpu_describe(cpu_info *info, failure *why);
pace cpu_pace(isa_id isa, int cores);
int cpu_lanes(isa_id isa, int precision);

/* NULL on failure. `threads` 0 takes all. */
backend *cpu_open(isa_id isa, int threads, failure *why);

/* With the instruction set that cpu_describe names. */
backend *cpu_open_best(int threads, failure *why);

#endif
