/* Finding GPUs, and explaining CUDA's errors. */
#include <dlfcn.h>
#include <mutex>
#include <stdio.h>
#include <unistd.h>

#include "backend/cuda/support.cuh"

enum { MOST_KNOWN = 16 };
enum { SETTLING_STREAMS = 8 }; /* as many as the driver has queues for */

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

/* The runtime refuses an old driver before it looks for devices, so this asks the driver itself. */
static bool present(failure *why) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto start = (cudaError_t(*)(unsigned))(driver ? dlsym(driver, "cuInit") : nullptr);
    const cudaError_t result = start ? start(0) : cudaErrorStubLibrary;
    if (result == cudaErrorStubLibrary)
        return no_driver(why);
    return result != cudaErrorNoDevice || cuda_ok(result, why);
}

static bool driver_serves(failure *why) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return no_driver(why);
    return driver / 1000 >= CUDART_VERSION / 1000 || driver_too_old(why);
}

static bool is_own_process(failure *why) {
    static const pid_t first = getpid();
    return getpid() == first ||
           FAIL(why, "CUDA does not work after a fork of a process that has used it; start workers "
                     "with spawn or forkserver");
}

static bool count_devices(device_count *count, failure *why) {
    *count = {};
    const bool ok =
        driver_serves(why) && is_own_process(why) && cuda_ok(cudaGetDeviceCount(&count->all), why);
    count->gpus = count->all;
    return ok && (count->all > 0 || cuda_ok(cudaErrorNoDevice, why));
}

static bool inquire(int device, gpu_info *info, failure *why) {
    cudaDeviceProp card;
    int kilohertz = 0, slowdown = 1, driver = 0;
    if (!cuda_ok(cudaGetDeviceProperties(&card, device), why) ||
        !cuda_ok(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device), why) ||
        !cuda_ok(
            cudaDeviceGetAttribute(&slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, device),
            why) ||
        !cuda_ok(cudaDriverGetVersion(&driver), why))
        return false;
    *info = {{"",
              {},
              {},
              USUAL_STREAMS,
              SETTLING_STREAMS,
              card_at(card.pciDomainID, card.pciBusID, card.pciDeviceID)},
             card.multiProcessorCount,
             (size_t)card.multiProcessorCount * (size_t)card.maxThreadsPerMultiProcessor,
             10 * card.major + card.minor,
             {}};
    snprintf(info->common.name, sizeof info->common.name, "%.90s", card.name);
    phrase_add(
        &info->common.details,
        "%.1f GiB of memory, %d multiprocessors, compute capability %d.%d, driver for CUDA %d.%d",
        (double)card.totalGlobalMem / (1 << 30), card.multiProcessorCount, card.major, card.minor,
        driver / 1000, driver % 1000 / 10);
    const int float_lanes = card.major < 8 || (card.major == 8 && card.minor == 0) ? 64 : 128;
    info->rate[PRECISION_SINGLE] = 1e3 * kilohertz * card.multiProcessorCount * float_lanes;
    info->rate[PRECISION_DOUBLE] = info->rate[PRECISION_SINGLE] / slowdown;
    /* Measured with `duffing bench`. A warp that has a scheduler to itself waits on its own
     * results. */
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        const double issue = (double)WARP * info->multiprocessors / info->rate[precision];
        info->common.pace.rate[precision] = 0.8 * info->rate[precision];
        info->common.pace.delay[precision] = issue > 1e-9 ? issue : 1e-9;
    }
    return true;
}

/* The driver takes milliseconds to answer, so it is asked once. */
bool gpu_describe(int device, gpu_info *info, failure *why) {
    static gpu_info known[MOST_KNOWN];
    static std::mutex guard;
    const std::lock_guard<std::mutex> lock(guard);
    if (device >= MOST_KNOWN)
        return inquire(device, info, why);
    const bool ok = known[device].multiprocessors > 0 || inquire(device, &known[device], why);
    *info = known[device];
    return ok;
}

static bool describe(int device, device_info *info, failure *why) {
    gpu_info gpu;
    return gpu_describe(device, &gpu, why) && (*info = gpu.common, true);
}

const backend_driver cuda_driver = {"gpu",    present,          count_devices,
                                    describe, gpu_open,         gpu_compile_seconds,
                                    false,    gpu_compile_ahead};
