/* Compiled once for each instruction set and variant. The build defines MODEL_HEADER and ENTRY. */
#include "backend/cpu_kernels.h"

#include MODEL_HEADER

#include "kernels/launch_cpu.h"
