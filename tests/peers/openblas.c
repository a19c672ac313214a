/* OpenBLAS has no batched product in most releases, so OpenMP shares out calls of dgemm. */
#include <cblas.h>

#include "base/timer.h"
#include "tests/peers/matmul.h"

const device_id peer_device = DEVICE_CPU;

const char *peer_open(failure *why) {
    (void)why;
    openblas_set_num_threads(1);
    return openblas_get_config();
}

bool peer_multiply(const matrices *m, const matmul_stage *self, int n, size_t count,
                   double *seconds, failure *why) {
    const size_t size = (size_t)n * (size_t)n;
    const double began = timer_now();
    (void)self, (void)why;
#pragma omp parallel for num_threads(m->at.threads)
    for (size_t i = 0; i < count; i++)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, m->a + i * size, n,
                    m->b + i * size, n, 0, m->c + i * size, n);
    *seconds = timer_now() - began;
    return true;
}
