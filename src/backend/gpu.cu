/* The GPU backend: one stream, its buffers, and the loop that launches a batch slice by slice. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/gpu_support.cuh"

/* A display's watchdog kills long kernels, and Ctrl-C has to wait for those under way. */
static const double SLICE_SECONDS = 0.03;
static const double JACOBIAN_BYTES = 512 << 20;

struct gpu_backend {
    backend base;
    int device;
    gpu_info info;
    cudaStream_t stream;
    cudaEvent_t began, ended, slice_done[2];
    device_buffer blocks, groups, tables, marks, jacobians;
};

static size_t block_bytes(int rows) {
    return (size_t)rows * WARP * sizeof(double);
}

static double window_bytes(const batch *b) {
    return (double)b->group_count * (double)block_bytes(b->dimension * b->dimension);
}

static int slice_windows(const gpu_backend *gpu, const batch *b, int groups) {
    const int features = b->job.features;
    const double instructions = backend_instructions(b->model, features);
    /* A chip that is not full takes as long as one with a warp on each of its schedulers. */
    const double lanes = fmax(groups, 4.0 * gpu->info.multiprocessors) * WARP;
    double windows = SLICE_SECONDS * gpu->info.rate / (lanes * WINDOW * instructions);
    if (features & WITH_JACOBIAN)
        windows = fmin(windows,
                       (double)gpu->jacobians.size / (window_bytes(b) * groups / b->group_count));
    if (b->slice_limit > 0)
        windows = fmin(windows, b->slice_limit);
    return (int)fmax(windows, 1);
}

static bool upload(gpu_backend *gpu, const batch *b, job *j, failure *why) {
    const size_t groups = (size_t)b->group_count, pitch = block_bytes(j->row.count);
    const double all_windows = (double)batch_windows(b, b->job.groups[0].steps);
    const double jacobians =
        fmax(window_bytes(b),
             fmin(window_bytes(b) * all_windows, fmin(JACOBIAN_BYTES, (double)gpu->base.room / 2)));
    if (!gpu->blocks.reserve(groups * pitch, why) ||
        (j->features & WITH_JACOBIAN && !gpu->jacobians.reserve((size_t)jacobians, why)) ||
        !gpu->groups.upload(j->groups, groups * sizeof(job_group), gpu->stream, why) ||
        !gpu->tables.upload(j->tables, b->table_count * sizeof(wave_entry), gpu->stream, why) ||
        !gpu->marks.upload(j->marks, (size_t)j->mark_count * sizeof(int), gpu->stream, why))
        return false;
    j->data = (double *)gpu->blocks.data;
    j->groups = (const job_group *)gpu->groups.data;
    j->tables = (const wave_entry *)gpu->tables.data;
    j->marks = (const int *)gpu->marks.data;
    return cuda_ok(cudaMemcpy2DAsync(j->data, pitch, b->job.data, block_bytes(b->host_rows),
                                     block_bytes(j->row.inputs_end), groups, cudaMemcpyHostToDevice,
                                     gpu->stream),
                   why);
}

static bool download(gpu_backend *gpu, const batch *b, const job &j, failure *why) {
    const size_t skipped = (size_t)j.row.state * WARP;
    return cuda_ok(cudaMemcpy2DAsync(b->job.data + skipped, block_bytes(b->host_rows),
                                     j.data + skipped, block_bytes(j.row.count),
                                     block_bytes(j.row.outputs_end - j.row.state),
                                     (size_t)b->group_count, cudaMemcpyDeviceToHost, gpu->stream),
                   why) &&
           cuda_ok(cudaStreamSynchronize(gpu->stream), why);
}

/* Every group moves on by the same number of windows in a launch. The longest come first, so those
 * still at work are always the leading ones. The host stays one slice ahead of the device. */
static bool run_slices(gpu_backend *gpu, const gpu_kernels *kernels, const batch *b, const job &j,
                       monitor *m, failure *why) {
    const double worth = batch_window_worth(b);
    job_slice slice = {0, 0, (double *)gpu->jacobians.data, 0};
    int groups = b->group_count;
    double under_way = 0;
    for (int turn = 0; groups > 0; turn ^= 1) {
        slice.count = slice_windows(gpu, b, groups);
        slice.stride = (long long)groups * WARP;
        const unsigned grid = blocks_for((size_t)slice.stride);
        kernels->integrate[j.features]<<<grid, BLOCK_THREADS, 0, gpu->stream>>>(j, groups, slice);
        if (j.features & WITH_JACOBIAN)
            kernels->propagate<<<grid, BLOCK_THREADS, 0, gpu->stream>>>(j, groups, slice);
        if (!cuda_ok(cudaGetLastError(), why) ||
            !cuda_ok(cudaEventRecord(gpu->slice_done[turn], gpu->stream), why) ||
            !cuda_ok(cudaEventSynchronize(gpu->slice_done[turn ^ 1]), why))
            return false;
        monitor_advance(m, under_way * worth);
        if (monitor_stopped(m))
            return INTERRUPTED(why);
        slice.first += slice.count;
        under_way = (double)groups * slice.count;
        for (; groups > 0; groups--) {
            const long long left = batch_windows(b, b->job.groups[groups - 1].steps) - slice.first;
            if (left > 0)
                break;
            under_way += (double)left;
        }
    }
    monitor_advance(m, under_way * worth);
    return true;
}

/* CUDA loads a kernel on first use. Asking about it does so now, outside the timed stretch. */
static bool preload(const gpu_kernels *kernels, int features, failure *why) {
    const void *used[] = {(const void *)kernels->start, (const void *)kernels->integrate[features],
                          (const void *)kernels->propagate, (const void *)kernels->finish};
    cudaFuncAttributes attributes;
    for (const void *kernel : used)
        if (!cuda_ok(cudaFuncGetAttributes(&attributes, kernel), why))
            return false;
    return true;
}

static bool run(backend *self, const batch *b, monitor *m, failure *why) {
    gpu_backend *gpu = (gpu_backend *)self;
    const gpu_kernels *kernels =
        b->model == MODEL_CUBIC ? gpu_kernels_cubic() : gpu_kernels_duffing();
    const unsigned grid = blocks_for((size_t)b->group_count * WARP);
    job j = b->job;
    if (!cuda_ok(cudaSetDevice(gpu->device), why) || !preload(kernels, j.features, why) ||
        !upload(gpu, b, &j, why) || !cuda_ok(cudaEventRecord(gpu->began, gpu->stream), why))
        return false;
    kernels->start<<<grid, BLOCK_THREADS, 0, gpu->stream>>>(j, b->group_count);
    if (!run_slices(gpu, kernels, b, j, m, why))
        return false;
    kernels->finish<<<grid, BLOCK_THREADS, 0, gpu->stream>>>(j, b->group_count);
    float milliseconds = 0;
    if (!cuda_ok(cudaGetLastError(), why) ||
        !cuda_ok(cudaEventRecord(gpu->ended, gpu->stream), why) ||
        !cuda_ok(cudaEventSynchronize(gpu->ended), why) ||
        !cuda_ok(cudaEventElapsedTime(&milliseconds, gpu->began, gpu->ended), why))
        return false;
    monitor_note_kernels(m, milliseconds * 1e-3, b->steps);
    return download(gpu, b, j, why);
}

static bool fetch(gpu_backend *gpu, void *to, size_t bytes, failure *why) {
    return cuda_ok(cudaGetLastError(), why) &&
           cuda_ok(
               cudaMemcpyAsync(to, gpu->blocks.data, bytes, cudaMemcpyDeviceToHost, gpu->stream),
               why) &&
           cuda_ok(cudaStreamSynchronize(gpu->stream), why);
}

/* Between batches the buffers are free, so draw and multiply borrow them. */
static bool draw(backend *self, uint64_t seed, uint64_t block, const uint32_t *members,
                 size_t count, uint32_t *words, failure *why) {
    gpu_backend *gpu = (gpu_backend *)self;
    const size_t bytes = count * sizeof *members;
    if (!cuda_ok(cudaSetDevice(gpu->device), why) || !gpu->blocks.reserve(4 * bytes, why) ||
        !gpu->groups.upload(members, bytes, gpu->stream, why))
        return false;
    gpu_launch_draw(seed, block, (const uint32_t *)gpu->groups.data, count,
                    (uint32_t *)gpu->blocks.data, gpu->stream);
    return fetch(gpu, words, 4 * bytes, why);
}

static bool multiply(backend *self, int n, size_t count, const double *a, const double *b,
                     double *c, failure *why) {
    gpu_backend *gpu = (gpu_backend *)self;
    const size_t bytes = count * (size_t)(n * n) * sizeof *a;
    if (!cuda_ok(cudaSetDevice(gpu->device), why) || !gpu->blocks.reserve(bytes, why) ||
        !gpu->jacobians.upload(a, bytes, gpu->stream, why) ||
        !gpu->tables.upload(b, bytes, gpu->stream, why))
        return false;
    gpu_launch_matmul(n, count, (const double *)gpu->jacobians.data,
                      (const double *)gpu->tables.data, (double *)gpu->blocks.data, gpu->stream);
    return fetch(gpu, c, bytes, why);
}

static void release(backend *self) {
    gpu_backend *gpu = (gpu_backend *)self;
    cudaSetDevice(gpu->device);
    device_buffer *buffers[] = {&gpu->blocks, &gpu->groups, &gpu->tables, &gpu->marks,
                                &gpu->jacobians};
    for (device_buffer *buffer : buffers)
        buffer->release();
    const cudaEvent_t events[] = {gpu->began, gpu->ended, gpu->slice_done[0], gpu->slice_done[1]};
    for (cudaEvent_t event : events)
        if (event)
            cudaEventDestroy(event);
    if (gpu->stream)
        cudaStreamDestroy(gpu->stream);
    free(gpu);
}

static bool connect(gpu_backend *gpu, failure *why) {
    const unsigned sleeping = cudaEventBlockingSync | cudaEventDisableTiming;
    size_t available = 0, total = 0;
    if (!gpu_describe(gpu->device, &gpu->info, why) || !cuda_ok(cudaSetDevice(gpu->device), why) ||
        !cuda_ok(cudaMemGetInfo(&available, &total), why) ||
        !preload(gpu_kernels_cubic(), 0, why) ||
        !cuda_ok(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), why) ||
        !cuda_ok(cudaEventCreate(&gpu->began), why) ||
        !cuda_ok(cudaEventCreate(&gpu->ended), why) ||
        !cuda_ok(cudaEventCreateWithFlags(&gpu->slice_done[0], sleeping), why) ||
        !cuda_ok(cudaEventCreateWithFlags(&gpu->slice_done[1], sleeping), why))
        return false;
    gpu->base.room = available / (2 * GPU_STREAMS);
    return true;
}

backend *gpu_open(int device, int host_threads, failure *why) {
    gpu_backend *gpu = (gpu_backend *)calloc(1, sizeof *gpu);
    if (!gpu) {
        (void)NO_MEMORY(why);
        return nullptr;
    }
    backend *base = &gpu->base;
    gpu->device = device;
    if (!connect(gpu, why)) {
        release(base);
        return nullptr;
    }
    snprintf(base->name, sizeof base->name, "gpu (%s)", gpu->info.name);
    base->group_size = WARP;
    base->good_tile = (size_t)gpu->info.multiprocessors * 8 * BLOCK_THREADS;
    base->host_threads = host_threads;
    base->run = run, base->draw = draw, base->matmul = multiply, base->close = release;
    return base;
}
