/* The kernels as the CPU backend calls them: one set for each instruction set and model. */
#ifndef DUFFING_BACKEND_CPU_KERNELS_H
#define DUFFING_BACKEND_CPU_KERNELS_H

#include <stddef.h>

#include "kernels/job.h"

typedef struct {
    /* How many groups `run_slice` takes at once when `wide`; otherwise it takes one. */
    int (*in_flight)(int features);
    void (*start)(const job *j, int group);
    void (*run_slice)(const job *j, int group, int wide, const job_slice *slice);
    void (*finish)(const job *j, int group);
} cpu_kernels;

/* Matrices [from, to) of a batch: whole vectors only. */
typedef void cpu_matmul_fn(int n, size_t stride, size_t from, size_t to, const double *a,
                           const double *b, double *c);

#define DECLARE_CPU_KERNELS(isa)                                                                   \
    extern const cpu_kernels cpu_kernels_##isa##_cubic, cpu_kernels_##isa##_duffing;               \
    cpu_matmul_fn cpu_matmul_##isa

DECLARE_CPU_KERNELS(scalar);
DECLARE_CPU_KERNELS(avx2);
DECLARE_CPU_KERNELS(avx512);

#endif
