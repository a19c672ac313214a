/* Compiles a typed model's kernels with the system's C compiler: $DUFFING_CC, or else cc. */
#pragma once

#include "backend/cpu/cpu.h"
#include "backend/source.h"

/* NULL on failure. Otherwise the caller gives `*library` to resident_release. */
const cpu_kernels *cpu_module_load(void **library, const kernel_order *order, int isa,
                                   failure *why);

double cpu_compile_seconds(const kernel_order *order);
