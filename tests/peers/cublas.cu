/* cuBLAS's strided batched product. */
#include <cublas_v2.h>

#include "bench/gpu_timer.cuh"

extern "C" {
#include "tests/peers/matmul.h"
}

const device_id peer_device = DEVICE_GPU;

static cublasHandle_t handle;

static bool cublas_ok(cublasStatus_t status, failure *why) {
    return status == CUBLAS_STATUS_SUCCESS ||
           FAIL(why, "cuBLAS failed: %s", cublasGetStatusString(status));
}

const char *peer_open(failure *why) {
    static char name[32];
    snprintf(name, sizeof name, "cuBLAS %d.%d", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR);
    return cublas_ok(cublasCreate(&handle), why) ? name : nullptr;
}

/* cuBLAS is column-major, where b a is the row-major a b. */
bool peer_multiply(const matrices *m, const matmul_stage *, int n, size_t count, double *seconds,
                   failure *why) {
    const double one = 1, zero = 0;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    const auto launch = [&] {
        status =
            cublasDgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, m->b, n,
                                      n * n, m->a, n, n * n, &zero, m->c, n, n * n, (int)count);
    };
    return gpu_time(launch, seconds, why) && cublas_ok(status, why);
}
