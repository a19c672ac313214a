/* Memory of the GPU, for as long as a function lasts. */
#pragma once

#include "backend/cuda/support.cuh"

struct device_buffer {
    void *data = nullptr;

    bool reserve(size_t bytes, failure *why) {
        return cuda_ok(cudaMalloc(&data, bytes), why);
    }

    bool upload(const void *from, size_t bytes, failure *why) {
        return reserve(bytes, why) &&
               cuda_ok(cudaMemcpy(data, from, bytes, cudaMemcpyHostToDevice), why);
    }

    ~device_buffer() {
        cudaFree(data);
    }
};
