/* Compiles a typed model's kernels with the system's C compiler: $DUFFING_CC, or else cc. */
#ifndef DUFFING_COMPILE_FOR_CPU_H
#define DUFFING_COMPILE_FOR_CPU_H

#include "backend/cpu.h"
#include "compile/source.h"

/* Starts out all zero. */
typedef struct {
    void *library;
    const cpu_kernels *kernels;
} cpu_module;

bool cpu_module_load(cpu_module *m, const kernel_order *order, isa_id isa, failure *why);
void cpu_module_free(cpu_module *m);

#endif
