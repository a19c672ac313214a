/* The GPU backend of a build without nvcc. */
#include "backend/gpu.h"

bool gpu_driver_present(failure *why) {
    return FAIL(why, "this duffing was not built with CUDA; put nvcc on the PATH and run make");
}

bool gpu_count(int *count, failure *why) {
    *count = 0;
    return gpu_driver_present(why);
}

bool gpu_describe(int device, gpu_info *info, failure *why) {
    (void)device, (void)info;
    return gpu_driver_present(why);
}

backend *gpu_open(int device, int host_threads, failure *why) {
    (void)device, (void)host_threads;
    gpu_driver_present(why);
    return NULL;
}
