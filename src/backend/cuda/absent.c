/* The CUDA backend of a build without nvcc. With no devices, nothing else is asked of it. */
#include "backend/backend.h"

static bool present(failure *why) {
    return FAIL(why, "this duffing was not built with CUDA; put nvcc on the PATH and run make");
}

static bool count(device_count *devices, failure *why) {
    *devices = (device_count){0};
    return present(why);
}

static double compile_seconds(const kernel_order *order) {
    (void)order;
    return 0;
}

const backend_driver cuda_driver = {
    .name = "gpu", .present = present, .count = count, .compile_seconds = compile_seconds};
