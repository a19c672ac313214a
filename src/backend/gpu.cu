/* The GPU backend: one stream, its buffers, and the loop that launches a batch slice by slice. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/gpu_support.cuh"
#include "compile/for_gpu.cuh"

/* A display's watchdog kills long kernels, and Ctrl-C has to wait for those under way. */
static const double SLICE_SECONDS = 0.03;
static const double JACOBIAN_BYTES = 512 << 20;

struct gpu_backend {
    backend base;
    int device;
    gpu_info info;
    cudaStream_t stream;
    cudaEvent_t began, ended, slice_done[2];
    cudaEvent_t epoch; /* ties the device's clock to the host's */
    double epoch_seconds;
    device_buffer blocks, groups, tables, marks, jacobians;
    gpu_module typed[FEATURE_SETS];
};

static size_t block_bytes(const batch *b, int rows) {
    return (size_t)rows * WARP * scalar_size(b->precision);
}

/* The Jacobians of one window. */
static double window_bytes(const batch *b, int groups) {
    return (double)groups * (double)block_bytes(b, b->dimension * b->dimension);
}

static int schedulers(const gpu_backend *gpu) {
    return 4 * gpu->info.multiprocessors;
}

static int slice_windows(const gpu_backend *gpu, const batch *b, int groups) {
    /* A chip that is not full takes as long as one with a warp on each of its schedulers. */
    const double lanes = fmax(groups, schedulers(gpu)) * WARP;
    double windows =
        SLICE_SECONDS * gpu->info.rate[b->precision] / (lanes * b->job.window * b->instructions);
    if (b->job.features & WITH_JACOBIAN)
        windows = fmin(windows, (double)gpu->jacobians.size / window_bytes(b, groups));
    if (b->slice_limit > 0)
        windows = fmin(windows, b->slice_limit);
    return (int)fmax(windows, 1);
}

/* Rows [first, end) of the groups from `group` on, between the host's blocks and the device's. */
static bool copy_rows(gpu_backend *gpu, const batch *b, cudaMemcpyKind way, int first, int end,
                      int group, failure *why) {
    const size_t host_pitch = block_bytes(b, b->host_rows),
                 pitch = block_bytes(b, b->job.row.count);
    char *host = (char *)b->job.data + (size_t)group * host_pitch + block_bytes(b, first);
    char *device = (char *)gpu->blocks.data + (size_t)group * pitch + block_bytes(b, first);
    const bool up = way == cudaMemcpyHostToDevice;
    return group == b->group_count ||
           cuda_ok(cudaMemcpy2DAsync(up ? device : host, up ? pitch : host_pitch,
                                     up ? host : device, up ? host_pitch : pitch,
                                     block_bytes(b, end - first), (size_t)(b->group_count - group),
                                     way, gpu->stream),
                   why);
}

/* All rows that are in use after that many windows. */
static bool copy_blocks(gpu_backend *gpu, const batch *b, cudaMemcpyKind way, long long windows,
                        failure *why) {
    const job_rows &row = b->job.row;
    return copy_rows(gpu, b, way, 0, row.closing, 0, why) &&
           copy_rows(gpu, b, way, row.closing, row.closing_end, batch_first_closing(b, windows),
                     why) &&
           copy_rows(gpu, b, way, row.closing_end, row.count, 0, why);
}

static bool upload(gpu_backend *gpu, const batch *b, job *j, failure *why) {
    const size_t groups = (size_t)b->group_count, pitch = block_bytes(b, j->row.count);
    const double window = window_bytes(b, b->group_count);
    const double whole_run = window * (double)batch_windows(b, b->job.groups[0].steps);
    const double jacobians =
        fmax(window, fmin(whole_run, fmin(JACOBIAN_BYTES, (double)gpu->base.room / 2)));
    if (!gpu->blocks.reserve(groups * pitch, why) ||
        (j->features & WITH_JACOBIAN && !gpu->jacobians.reserve((size_t)jacobians, why)) ||
        !gpu->groups.upload(j->groups, groups * sizeof(job_group), gpu->stream, why) ||
        !gpu->tables.upload(j->tables, b->table_bytes, gpu->stream, why) ||
        !gpu->marks.upload(j->marks, (size_t)j->mark_count * sizeof(int), gpu->stream, why))
        return false;
    j->data = gpu->blocks.data;
    j->groups = (const job_group *)gpu->groups.data;
    j->tables = gpu->tables.data;
    j->marks = (const int *)gpu->marks.data;
    return b->from > 0 ? copy_blocks(gpu, b, cudaMemcpyHostToDevice, b->from, why)
                       : copy_rows(gpu, b, cudaMemcpyHostToDevice, 0, j->row.inputs_end, 0, why);
}

static bool download(gpu_backend *gpu, const batch *b, failure *why) {
    const job_rows &row = b->job.row;
    return (batch_ends(b)
                ? copy_rows(gpu, b, cudaMemcpyDeviceToHost, row.state, row.outputs_end, 0, why)
                : copy_blocks(gpu, b, cudaMemcpyDeviceToHost, b->until, why)) &&
           cuda_ok(cudaStreamSynchronize(gpu->stream), why);
}

/* What each launch of a batch passes on. */
struct launcher {
    gpu_kernels kernels;
    cudaStream_t stream;
    job j;
    int groups;
    job_slice slice;

    bool launch(gpu_stage stage, failure *why, int warps_a_group = 1, int rows = 1) {
        void *arguments[] = {&j, &groups, &slice};
        const dim3 grid(blocks_for((size_t)groups * (size_t)(warps_a_group * WARP)),
                        (unsigned)rows);
        return cuda_ok(
            cudaLaunchKernel(kernels.entry[stage], grid, BLOCK_THREADS, arguments, 0, stream), why);
    }
};

/* While there are schedulers to spare, a point is spread over several threads. */
static bool launch_slice(const gpu_backend *gpu, const batch *b, launcher *l, failure *why) {
    const int rows = 1 + b->dimension;
    if (l->j.features == WITH_TWIN && !b->flow && 2 * l->groups <= schedulers(gpu))
        return l->launch(GPU_SPREAD, why, 2);
    if (!(l->j.features & WITH_JACOBIAN))
        return l->launch(GPU_INTEGRATE, why);
    const bool spread =
        b->dimension > LARGEST_DIM_IN_ONE_THREAD || rows * l->groups <= schedulers(gpu);
    return (spread ? l->launch(GPU_SPREAD, why, 1, rows) : l->launch(GPU_INTEGRATE, why)) &&
           l->launch(GPU_PROPAGATE, why);
}

/* The longest groups come first, so those still at work are always the leading ones. Returns the
 * windows that those which have ended were short of the slices so far. */
static double retire_groups(const batch *b, launcher *l) {
    double idle = 0;
    for (; l->groups > 0; l->groups--) {
        const long long left =
            batch_windows(b, b->job.groups[l->groups - 1].steps) - l->slice.first;
        if (left > 0)
            break;
        idle -= (double)left;
    }
    return idle;
}

/* Every group moves on by the same number of windows in a launch. The host stays one slice ahead of
 * the device. */
static bool run_slices(gpu_backend *gpu, const batch *b, launcher l, monitor *m, failure *why) {
    const double worth = batch_window_worth(b);
    double under_way = 0;
    l.slice.first = b->from;
    retire_groups(b, &l);
    for (int turn = 0; l.groups > 0 && l.slice.first < b->until; turn ^= 1) {
        l.slice.count =
            (int)fmin(slice_windows(gpu, b, l.groups), (double)(b->until - l.slice.first));
        l.slice.stride = (long long)l.groups * WARP;
        if (!launch_slice(gpu, b, &l, why) ||
            !cuda_ok(cudaEventRecord(gpu->slice_done[turn], gpu->stream), why) ||
            !cuda_ok(cudaEventSynchronize(gpu->slice_done[turn ^ 1]), why))
            return false;
        monitor_advance(m, under_way * worth);
        if (monitor_stopped(m))
            return INTERRUPTED(why);
        l.slice.first += l.slice.count;
        under_way = (double)l.groups * l.slice.count;
        under_way -= retire_groups(b, &l);
    }
    monitor_advance(m, under_way * worth);
    return true;
}

#define LISTED(prefix, variant) prefix##_##variant,

static gpu_kernels built_in_kernels(model_id model, int variant, int features) {
    static gpu_kernels (*const built_in[MODEL_COUNT][VARIANT_COUNT])(int) = {
        {EACH_VARIANT(LISTED, gpu_kernels_cubic)}, {EACH_VARIANT(LISTED, gpu_kernels_duffing)}};
    return built_in[model][variant](features);
}

/* CUDA loads a kernel on first use. Asking about it does so now, outside the timed stretch. */
static bool preload(const gpu_kernels &kernels, failure *why) {
    cudaFuncAttributes attributes;
    for (const void *kernel : kernels.entry)
        if (!cuda_ok(cudaFuncGetAttributes(&attributes, kernel), why))
            return false;
    return true;
}

static bool kernels_for(gpu_backend *gpu, const batch *b, gpu_kernels *out, failure *why) {
    gpu_module *module = &gpu->typed[b->job.features];
    if (b->source && !module->library && !module->load(batch_order(b), gpu->info, why))
        return false;
    *out = b->source
               ? module->kernels
               : built_in_kernels(b->model, variant_of(b->method, b->precision), b->job.features);
    return preload(*out, why);
}

static bool run(backend *self, const batch *b, monitor *m, failure *why) {
    gpu_backend *gpu = (gpu_backend *)self;
    launcher l = {{}, gpu->stream, b->job, b->group_count, {}};
    if (!cuda_ok(cudaSetDevice(gpu->device), why) || !kernels_for(gpu, b, &l.kernels, why) ||
        !upload(gpu, b, &l.j, why))
        return false;
    l.slice.jacobians = gpu->jacobians.data;
    float start = 0, length = 0; /* in ms */
    if (!cuda_ok(cudaEventRecord(gpu->began, gpu->stream), why) ||
        (b->from == 0 && !l.launch(GPU_START, why)) || !run_slices(gpu, b, l, m, why) ||
        (batch_ends(b) && !l.launch(GPU_FINISH, why)) ||
        !cuda_ok(cudaEventRecord(gpu->ended, gpu->stream), why) ||
        !cuda_ok(cudaEventSynchronize(gpu->ended), why) ||
        !cuda_ok(cudaEventElapsedTime(&start, gpu->epoch, gpu->began), why) ||
        !cuda_ok(cudaEventElapsedTime(&length, gpu->began, gpu->ended), why))
        return false;
    const double began = gpu->epoch_seconds + start * 1e-3;
    monitor_note_kernels(m, began, began + length * 1e-3);
    return download(gpu, b, why);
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
    for (gpu_module &module : gpu->typed)
        module.release();
    const cudaEvent_t events[] = {gpu->epoch, gpu->began, gpu->ended, gpu->slice_done[0],
                                  gpu->slice_done[1]};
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
        !preload(built_in_kernels(MODEL_CUBIC, 0, 0), why) || /* has this build code for it? */
        !cuda_ok(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), why) ||
        !cuda_ok(cudaEventCreate(&gpu->epoch), why) ||
        !cuda_ok(cudaEventCreate(&gpu->began), why) ||
        !cuda_ok(cudaEventCreate(&gpu->ended), why) ||
        !cuda_ok(cudaEventCreateWithFlags(&gpu->slice_done[0], sleeping), why) ||
        !cuda_ok(cudaEventCreateWithFlags(&gpu->slice_done[1], sleeping), why) ||
        !cuda_ok(cudaEventRecord(gpu->epoch, gpu->stream), why) ||
        !cuda_ok(cudaEventSynchronize(gpu->epoch), why))
        return false;
    gpu->epoch_seconds = timer_now();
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
    base->group_size[PRECISION_DOUBLE] = base->group_size[PRECISION_SINGLE] = WARP;
    base->round = (size_t)schedulers(gpu) * WARP;
    base->good_tile = 12 * base->round;
    base->pace = gpu_pace(&gpu->info);
    base->host_threads = host_threads;
    base->run = run, base->draw = draw, base->matmul = multiply, base->close = release;
    return base;
}
