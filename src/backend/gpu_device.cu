/* Finding GPUs, holding their memory, and explaining CUDA's errors. */
#include <dlfcn.h>
#include <stdio.h>

#include "backend/gpu_support.cuh"

static bool driver_too_old(failure *why) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    return FAIL(why,
                "the NVIDIA driver is too old: it serves CUDA %d.%d, and this build needs %d.%d; "
                "update the driver, or build with an older nvcc",
                driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
                CUDART_VERSION % 1000 / 10);
}

bool cuda_ok(cudaError_t result, failure *why) {
    if (result == cudaSuccess)
        return true;
    cudaGetLastError();
    switch (result) {
    case cudaErrorNoDevice:
        return FAIL(why, "the NVIDIA driver finds no device; see nvidia-smi and "
                         "CUDA_VISIBLE_DEVICES");
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
        return driver_too_old(why);
    case cudaErrorMemoryAllocation:
        return FAIL(why, "the GPU is out of memory; nvidia-smi shows what else is using it");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return FAIL(why, "this build has no code for this GPU; run make with CUDA_ARCHS set to "
                         "its compute capability");
    default:
        return FAIL(why, "CUDA failed: %s", cudaGetErrorString(result));
    }
}

static bool no_driver(failure *why) {
    return FAIL(why, "no NVIDIA driver is installed");
}

bool gpu_driver_present(failure *why) {
    static const bool found = dlopen("libcuda.so.1", RTLD_LAZY) != nullptr;
    return found || no_driver(why);
}

static bool driver_serves(failure *why) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return no_driver(why);
    return driver / 1000 >= CUDART_VERSION / 1000 || driver_too_old(why);
}

bool gpu_count(int *count, failure *why) {
    *count = 0;
    return driver_serves(why) && cuda_ok(cudaGetDeviceCount(count), why) &&
           (*count > 0 || cuda_ok(cudaErrorNoDevice, why));
}

bool gpu_describe(int device, gpu_info *info, failure *why) {
    cudaDeviceProp card;
    int kilohertz = 0, slowdown = 1;
    if (!cuda_ok(cudaGetDeviceProperties(&card, device), why) ||
        !cuda_ok(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device), why) ||
        !cuda_ok(
            cudaDeviceGetAttribute(&slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, device),
            why) ||
        !cuda_ok(cudaDriverGetVersion(&info->driver), why))
        return false;
    snprintf(info->name, sizeof info->name, "%.90s", card.name);
    info->memory = card.totalGlobalMem;
    info->multiprocessors = card.multiProcessorCount;
    info->major = card.major, info->minor = card.minor;
    const int float_lanes = card.major < 8 || (card.major == 8 && card.minor == 0) ? 64 : 128;
    info->rate[PRECISION_SINGLE] = 1e3 * kilohertz * card.multiProcessorCount * float_lanes;
    info->rate[PRECISION_DOUBLE] = info->rate[PRECISION_SINGLE] / slowdown;
    return true;
}

bool device_buffer::reserve(size_t bytes, failure *why) {
    if (bytes <= size)
        return true;
    release();
    /* cudaFree waits for every stream, so small buffers start large enough to rarely need it. */
    const size_t least = 8 << 20, wanted = bytes < least ? least : bytes + bytes / 16;
    if (!cuda_ok(cudaMalloc(&data, wanted), why))
        return false;
    size = wanted;
    return true;
}

bool device_buffer::upload(const void *from, size_t bytes, cudaStream_t stream, failure *why) {
    return reserve(bytes, why) &&
           cuda_ok(cudaMemcpyAsync(data, from, bytes, cudaMemcpyHostToDevice, stream), why);
}

void device_buffer::release() {
    if (data)
        cudaFree(data);
    data = nullptr, size = 0;
}
