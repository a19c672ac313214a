/* Compiled once for each model. The build defines MODEL_HEADER, and ENTRY as the name of the set.
 */
#include "backend/gpu_support.cuh"

#include MODEL_HEADER

#include "kernels/finish.h"
#include "kernels/integrate.h"
#include "kernels/propagate.h"
#include "kernels/start.h"

#define KERNEL static __global__ void __launch_bounds__(BLOCK_THREADS)

FN int own_point() {
    return (int)(blockIdx.x * BLOCK_THREADS + threadIdx.x);
}

/* By way of a shuffle, the compiler learns that the whole warp agrees on it. Loop counters and
 * table addresses then live in uniform registers. */
FN int own_group() {
    return __shfl_sync(~0U, own_point() / GROUP, 0);
}

FN double *own_block(const job &j) {
    return j.data + (long long)(own_point() / GROUP) * j.row.count * GROUP + own_point() % GROUP;
}

KERNEL start_kernel(const __grid_constant__ job j, int groups) {
    if (own_group() < groups)
        start(&j, own_block(j));
}

template <int FEATURES>
KERNEL integrate_kernel(const __grid_constant__ job j, int groups, job_slice slice) {
    const int group = own_group();
    if (group < groups)
        integrate(FEATURES, 1, &j, j.groups[group], own_block(j), &slice,
                  slice.jacobians + own_point());
}

KERNEL propagate_kernel(const __grid_constant__ job j, int groups, job_slice slice) {
    const int group = own_group();
    if (group < groups)
        propagate(&j, j.groups[group], own_block(j), &slice, slice.jacobians + own_point());
}

KERNEL finish_kernel(const __grid_constant__ job j, int groups) {
    if (own_group() < groups)
        finish(&j, own_block(j));
}

#define LISTED(features) integrate_kernel<features>,

const gpu_kernels *ENTRY() {
    static const gpu_kernels kernels = {
        start_kernel, {EACH_FEATURE_SET(LISTED)}, propagate_kernel, finish_kernel};
    return &kernels;
}
