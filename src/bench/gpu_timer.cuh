/* Times what a function launches on the default stream. */
#pragma once

#include "backend/cuda/support.cuh"

extern "C" {
#include "bench/gpu_stages.h"
}

template <class Launch> static bool gpu_time(Launch launch, double *seconds, failure *why) {
    cudaEvent_t began = nullptr, ended = nullptr;
    float milliseconds = 0;
    const bool ok =
        cuda_ok(cudaEventCreate(&began), why) && cuda_ok(cudaEventCreate(&ended), why) &&
        cuda_ok(cudaEventRecord(began), why) && (launch(), cuda_ok(cudaGetLastError(), why)) &&
        cuda_ok(cudaEventRecord(ended), why) && cuda_ok(cudaEventSynchronize(ended), why) &&
        cuda_ok(cudaEventElapsedTime(&milliseconds, began, ended), why);
    if (began)
        cudaEventDestroy(began);
    if (ended)
        cudaEventDestroy(ended);
    *seconds = 1e-3 * milliseconds;
    return ok;
}
