/* The CUDA backend: one stream, as gpu/gpu.c drives it. */
#include <atomic>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utility>

#include "backend/cuda/staging.cuh"
#include "built.h"

static const size_t SPARE_BYTES = 128 << 20, LARGEST_STACK = 512 << 10;

struct cuda_backend {
    gpu common;
    int device;
    gpu_info info;
    size_t available; /* bytes, when it was opened */
    cudaStream_t stream;
    staging pinned;
    cudaEvent_t marks[GPU_MARKS];
    cudaEvent_t epoch; /* ties the device's clock to the host's */
    double epoch_seconds;
    loaded_module modules[MAX_MODULES];
    gpu_kernels compiled[MAX_MODULES], prepared;
};

static cuda_backend *own(gpu *g) {
    return (cuda_backend *)g;
}

static bool allocate(gpu *, size_t bytes, void **buffer, failure *why) {
    return cuda_ok(cudaMalloc(buffer, bytes), why);
}

static void release_buffer(gpu *, void *buffer) {
    cudaFree(buffer);
}

static bool copy(gpu *g, const gpu_copy *c, failure *why) {
    return staging_copy(&own(g)->pinned, own(g)->stream, *c, g->base.host_threads, why);
}

static bool launch(gpu *g, int stage, const gpu_launch *l, int warps, int rows, failure *why) {
    void *arguments[] = {(void *)&l->j, (void *)&l->groups, (void *)&l->slice};
    const dim3 grid(blocks_for((size_t)warps * WARP), (unsigned)rows);
    return cuda_ok(cudaLaunchKernel(own(g)->prepared.entry[stage], grid, BLOCK_THREADS, arguments,
                                    0, own(g)->stream),
                   why);
}

static bool mark(gpu *g, gpu_mark m, failure *why) {
    return cuda_ok(cudaEventRecord(own(g)->marks[m], own(g)->stream), why);
}

static bool await(gpu *g, gpu_mark m, failure *why) {
    return cuda_ok(cudaEventSynchronize(own(g)->marks[m]), why);
}

static bool finish(gpu *g, failure *why) {
    return cuda_ok(cudaStreamSynchronize(own(g)->stream), why);
}

static bool times(gpu *g, double *began, double *ended, failure *why) {
    const cuda_backend *cuda = own(g);
    float start = 0, length = 0; /* in ms */
    const bool ok =
        cuda_ok(cudaEventElapsedTime(&start, cuda->epoch, cuda->marks[BEGIN_MARK]), why) &&
        cuda_ok(cudaEventElapsedTime(&length, cuda->marks[BEGIN_MARK], cuda->marks[END_MARK]), why);
    *began = cuda->epoch_seconds + start * 1e-3, *ended = *began + length * 1e-3;
    return ok;
}

static const gpu_calls calls = {allocate, release_buffer, copy, launch, mark, await, finish, times};

#define DECLARED(name) gpu_kernels kernels_##name(int features);
#define LISTED(name) {#name, kernels_##name},

EACH_GPU_SET(DECLARED)

static const struct {
    const char *name;
    gpu_kernels (*with)(int features);
} prebuilt[] = {EACH_GPU_SET(LISTED)};

/* CUDA loads a kernel on first use. Asking about it does so now, outside the timed stretch. It
 * reserves a stack for every thread that the chip can hold, however few are launched. */
static bool preload(const cuda_backend *cuda, const gpu_kernels &kernels, failure *why) {
    for (const void *kernel : kernels.entry) {
        cudaFuncAttributes attributes = {};
        if (kernel && !cuda_ok(cudaFuncGetAttributes(&attributes, kernel), why))
            return false;
        const size_t stack = attributes.localSizeBytes;
        if (stack > LARGEST_STACK || stack * cuda->info.resident_threads > cuda->available)
            return FAIL(why,
                        "the equation needs a stack of %zu kB for each thread, which this GPU has "
                        "no room for; take fewer --exponents, or use --backend cpu",
                        stack / 1000);
    }
    return true;
}

static bool take_up(cuda_backend *cuda, const gpu_kernels &kernels, failure *why) {
    if (memcmp(&kernels, &cuda->prepared, sizeof kernels) != 0 && !preload(cuda, kernels, why))
        return false;
    cuda->prepared = kernels;
    return true;
}

static bool find_prebuilt(const kernel_order *order, gpu_kernels *found) {
    for (const auto &set : prebuilt)
        if (source_is_prebuilt_as(order, "cuda", set.name))
            return *found = set.with(order->features), true;
    return false;
}

void gpu_compile_ahead(int device, const kernel_order *order) {
    gpu_kernels kernels;
    failure ignored;
    void *library = nullptr;
    if (!find_prebuilt(order, &kernels) &&
        gpu_module_load(&library, &kernels, *order, device, &ignored))
        resident_release(library);
}

static bool prepare(backend *self, const kernel_order *order, failure *why) {
    gpu_kernels kernels;
    cuda_backend *cuda = (cuda_backend *)self;
    if (!cuda_ok(cudaSetDevice(cuda->device), why))
        return false;
    if (find_prebuilt(order, &kernels))
        return take_up(cuda, kernels, why);
    const int i = module_place(cuda->modules, order);
    void **library = &cuda->modules[i].library;
    return (*library || gpu_module_load(library, &cuda->compiled[i], *order, cuda->device, why)) &&
           take_up(cuda, cuda->compiled[i], why);
}

static void destroy(cuda_backend *cuda) {
    cudaSetDevice(cuda->device);
    gpu_release_buffers(&cuda->common);
    for (cudaEvent_t event : cuda->marks)
        if (event)
            cudaEventDestroy(event);
    if (cuda->epoch)
        cudaEventDestroy(cuda->epoch);
    staging_free(&cuda->pinned);
    if (cuda->stream)
        cudaStreamDestroy(cuda->stream);
    cudaGetLastError(); /* or a broken GPU's would be laid at the door of the next */
    free(cuda);
}

/* A small run's stream and buffers wait for the next, since making them takes longer than it does.
 */
static std::atomic<cuda_backend *> spare;

static void release(backend *self) {
    cuda_backend *cuda = (cuda_backend *)self;
    size_t bytes = 0;
    for (const auto &buffer : cuda->common.buffers)
        bytes += buffer.size;
    const bool sound = cudaStreamSynchronize(cuda->stream) == cudaSuccess;
    for (loaded_module *m = cuda->modules; m->library; m++)
        resident_release(std::exchange(m->library, nullptr));
    if (sound && bytes <= SPARE_BYTES)
        cuda = spare.exchange(cuda);
    if (cuda)
        destroy(cuda);
}

/* Fails too where this build has no code for the GPU. */
static bool take_device(cuda_backend *cuda, failure *why) {
    if (!cuda_ok(cudaSetDevice(cuda->device), why) ||
        !cuda_ok(cudaMemGetInfo(&cuda->available, &cuda->common.largest_buffer), why))
        return false;
    cuda->common.base.room = cuda->available / (2 * USUAL_STREAMS);
    return preload(cuda, prebuilt[0].with(0), why);
}

static bool create_stream(cuda_backend *cuda, failure *why) {
    bool ok = cuda_ok(cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking), why) &&
              cuda_ok(cudaEventCreate(&cuda->epoch), why) && staging_create(&cuda->pinned, why);
    for (int m = 0; ok && m < GPU_MARKS; m++) {
        const unsigned flags =
            m < BEGIN_MARK ? cudaEventBlockingSync | cudaEventDisableTiming : cudaEventDefault;
        ok = cuda_ok(cudaEventCreateWithFlags(&cuda->marks[m], flags), why);
    }
    return ok;
}

static bool tie_clocks(cuda_backend *cuda, failure *why) {
    const bool ok = cuda_ok(cudaEventRecord(cuda->epoch, cuda->stream), why) &&
                    cuda_ok(cudaEventSynchronize(cuda->epoch), why);
    cuda->epoch_seconds = timer_now();
    return ok;
}

backend *gpu_open(int device, int host_threads, failure *why) {
    cuda_backend *cuda = spare.exchange(nullptr);
    if (cuda && cuda->device != device)
        destroy(std::exchange(cuda, nullptr));
    if (!cuda && !(cuda = (cuda_backend *)allocated(calloc(1, sizeof *cuda), why)))
        return nullptr;
    gpu *g = &cuda->common;
    cuda->device = device, cuda->prepared = {}, g->calls = &calls;
    if (!gpu_describe(device, &cuda->info, why) || !take_device(cuda, why) ||
        !(cuda->stream || create_stream(cuda, why)) || !tie_clocks(cuda, why)) {
        destroy(cuda);
        return nullptr;
    }
    g->width = WARP, g->schedulers = 4 * cuda->info.multiprocessors, g->spreads = true;
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        g->rate[precision] = cuda->info.rate[precision];
    snprintf(g->base.name, sizeof g->base.name, "gpu (%s)", cuda->info.common.name);
    g->base.pace = cuda->info.common.pace, g->base.host_threads = host_threads, g->base.streams = 1;
    g->base.prepare = prepare, g->base.close = release;
    gpu_complete(g);
    return &g->base;
}
