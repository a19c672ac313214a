/* The kernels that are built in for the CPU. */
#ifndef DUFFING_BACKEND_CPU_KERNELS_H
#define DUFFING_BACKEND_CPU_KERNELS_H

#include <stddef.h>

#include "backend/variants.h"
#include "kernels/job.h"

/* Matrices [from, to) of a batch: whole vectors only. */
typedef void cpu_matmul_fn(int n, size_t stride, size_t from, size_t to, const double *a,
                           const double *b, double *c);

cpu_matmul_fn cpu_matmul_scalar, cpu_matmul_avx2, cpu_matmul_avx512;

#define DECLARE_CPU_KERNELS(prefix, variant) extern const cpu_kernels prefix##_##variant;

EACH_VARIANT(DECLARE_CPU_KERNELS, cpu_kernels_scalar_duffing)
EACH_VARIANT(DECLARE_CPU_KERNELS, cpu_kernels_avx2_cubic)
EACH_VARIANT(DECLARE_CPU_KERNELS, cpu_kernels_avx2_duffing)
EACH_VARIANT(DECLARE_CPU_KERNELS, cpu_kernels_avx512_cubic)
EACH_VARIANT(DECLARE_CPU_KERNELS, cpu_kernels_avx512_duffing)

#endif
