/* The GPU backend: one stream, its buffers, and the loop that launches a batch slice by slice. */
#include <array>
#include <atomic>
#include <initializer_list>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utility>

#include "backend/cuda/support.cuh"
#include "built.h"

/* A display's watchdog kills long kernels, and Ctrl-C has to wait for those under way. */
static const double SLICE_SECONDS = 0.03;
static const double WORTH_REGROUPING = 0.95; /* of the warps, at most, are then left */
static const double JACOBIAN_BYTES = 512 << 20;
static const size_t SPARE_BYTES = 128 << 20;

struct gpu_backend {
    backend base;
    int device;
    gpu_info info;
    cudaStream_t stream;
    cudaEvent_t began, ended, slice_done[2];
    cudaEvent_t epoch; /* ties the device's clock to the host's */
    double epoch_seconds;
    device_buffer blocks, groups, tables, marks, jacobians, points;
    loaded_module modules[MAX_MODULES];
    gpu_kernels compiled[MAX_MODULES];

    std::array<device_buffer *, 6> buffers() {
        return {&blocks, &groups, &tables, &marks, &jacobians, &points};
    }
};

static size_t block_bytes(const batch *b, int rows) {
    return (size_t)rows * WARP * scalar_size(b->kernels.precision);
}

/* The Jacobians of one window. */
static double window_bytes(const batch *b, int groups) {
    return (double)groups * (double)block_bytes(b, b->kernels.dimension * b->kernels.dimension);
}

static bool passes_jacobians(const batch *b) {
    return batch_jacobian_entries(b) > 0;
}

static int schedulers(const gpu_backend *gpu) {
    return 4 * gpu->info.multiprocessors;
}

static int slice_windows(const gpu_backend *gpu, const batch *b, int groups) {
    /* A chip that is not full takes as long as one with a warp on each of its schedulers. */
    const double lanes = fmax(groups, schedulers(gpu)) * WARP;
    double windows = SLICE_SECONDS * gpu->info.rate[b->kernels.precision] /
                     (lanes * b->job.window * b->instructions);
    if (passes_jacobians(b))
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
    return group == b->group_count || first == end ||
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
           copy_rows(gpu, b, way, row.closing, row.count, batch_first_closing(b, windows), why);
}

static bool upload(gpu_backend *gpu, const batch *b, job *j, failure *why) {
    const size_t groups = (size_t)b->group_count, pitch = block_bytes(b, j->row.count);
    const double window = window_bytes(b, b->group_count);
    const double whole_run = window * (double)batch_windows(b, b->job.groups[0].steps);
    const double jacobians =
        fmax(window, fmin(whole_run, fmin(JACOBIAN_BYTES, (double)gpu->base.room / 2)));
    if (!gpu->blocks.reserve(groups * pitch, why) ||
        (passes_jacobians(b) && !gpu->jacobians.reserve((size_t)jacobians, why)) ||
        !gpu->groups.upload(j->groups, groups * sizeof(job_group), gpu->stream, why) ||
        !gpu->tables.upload(j->tables, b->table_bytes, gpu->stream, why) ||
        !gpu->marks.upload(j->marks, (size_t)j->mark_count * sizeof(int), gpu->stream, why))
        return false;
    j->data = gpu->blocks.data;
    j->groups = (const job_group *)gpu->groups.data;
    j->tables = gpu->tables.data;
    j->marks = (const int *)gpu->marks.data;
    return !batch_starts(b)
               ? copy_blocks(gpu, b, cudaMemcpyHostToDevice, b->from, why)
               : copy_rows(gpu, b, cudaMemcpyHostToDevice, 0, j->row.inputs_end, 0, why);
}

static bool download(gpu_backend *gpu, const batch *b, failure *why) {
    const job_rows &row = b->job.row;
    return (batch_ends(b)
                ? copy_rows(gpu, b, cudaMemcpyDeviceToHost, row.state, row.carried, 0, why) &&
                      copy_rows(gpu, b, cudaMemcpyDeviceToHost, row.closing, row.outputs_end, 0,
                                why)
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
    const int rows = 1 + b->kernels.dimension;
    if (l->j.features == WITH_TWIN && b->pairs && 2 * l->groups <= schedulers(gpu))
        return l->launch(GPU_SPREAD, why, 2);
    if (!passes_jacobians(b))
        return l->launch(GPU_INTEGRATE, why);
    const bool spread =
        b->kernels.dimension > LARGEST_DIM_IN_ONE_THREAD || rows * l->groups <= schedulers(gpu);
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
        monitor_add(m, STEPS_DONE, under_way * worth);
        if (monitor_stopped(m))
            return INTERRUPTED(why);
        l.slice.first += l.slice.count;
        under_way = (double)l.groups * l.slice.count;
        under_way -= retire_groups(b, &l);
    }
    monitor_add(m, STEPS_DONE, under_way * worth);
    return true;
}

/* Gathers the points that are still running into the leading warps, if that frees enough of them
 * to be worth its scattered loads. Points that have ended fill the last one up. */
static bool regroup(gpu_backend *gpu, const batch *b, int *points, launcher *l, failure *why) {
    const int lanes = l->groups * WARP;
    int running = 0;
    for (int k = 0; k < lanes; k++)
        running += batch_lane_progress(b, (size_t)points[k]) < 1;
    const int groups = (running + WARP - 1) / WARP;
    if (groups == 0 || groups > l->groups * WORTH_REGROUPING)
        return true;
    for (int k = 0, next = 0; k < lanes; k++)
        if (batch_lane_progress(b, (size_t)points[k]) < 1)
            std::swap(points[next++], points[k]);
    l->groups = groups;
    return gpu->points.upload(points, (size_t)groups * WARP * sizeof *points, gpu->stream, why);
}

/* After each slice the host fetches the points' progress, until all have ended. */
static bool run_listed_points(gpu_backend *gpu, const batch *b, int *points, launcher l, monitor *m,
                              failure *why) {
    const int row = b->job.own.progress, all = b->group_count;
    double done = batch_starts(b) ? 0 : batch_progress(b);
    l.slice.first = b->from, l.slice.points = (const int *)gpu->points.data;
    if (!batch_starts(b) && !regroup(gpu, b, points, &l, why))
        return false;
    do {
        l.slice.count =
            (int)fmin(slice_windows(gpu, b, l.groups), (double)(b->until - l.slice.first));
        if (!l.launch(GPU_INTEGRATE, why) ||
            !copy_rows(gpu, b, cudaMemcpyDeviceToHost, row, row + 1, 0, why) ||
            !cuda_ok(cudaStreamSynchronize(gpu->stream), why) || !regroup(gpu, b, points, &l, why))
            return false;
        const double before = done;
        done = batch_progress(b);
        monitor_add(m, STEPS_DONE, (done - before) * b->steps / all);
        l.slice.first += l.slice.count;
    } while (done < all && l.slice.first < b->until && !monitor_stopped(m));
    return !monitor_stopped(m) || INTERRUPTED(why);
}

static bool run_adaptive_slices(gpu_backend *gpu, const batch *b, launcher l, monitor *m,
                                failure *why) {
    const int lanes = l.groups * WARP;
    int *points = (int *)allocated(malloc((size_t)lanes * sizeof *points), why);
    if (!points)
        return false;
    for (int k = 0; k < lanes; k++)
        points[k] = k;
    const bool ok = gpu->points.upload(points, (size_t)lanes * sizeof *points, gpu->stream, why) &&
                    run_listed_points(gpu, b, points, l, m, why);
    free(points);
    return ok;
}

#define DECLARED(name) gpu_kernels kernels_##name(int features);
#define LISTED(name) {#name, kernels_##name},

EACH_GPU_SET(DECLARED)

static const struct {
    const char *name;
    gpu_kernels (*with)(int features);
} prebuilt[] = {EACH_GPU_SET(LISTED)};

/* CUDA loads a kernel on first use. Asking about it does so now, outside the timed stretch. */
static bool preload(const gpu_kernels &kernels, failure *why) {
    cudaFuncAttributes attributes;
    for (const void *kernel : kernels.entry)
        if (kernel && !cuda_ok(cudaFuncGetAttributes(&attributes, kernel), why))
            return false;
    return true;
}

static bool kernels_for(gpu_backend *gpu, const kernel_order &order, gpu_kernels *out,
                        failure *why) {
    if (!cuda_ok(cudaSetDevice(gpu->device), why))
        return false;
    for (const auto &set : prebuilt)
        if (source_is_prebuilt_as(&order, "cuda", set.name))
            return preload(*out = set.with(order.features), why);
    const int i = module_place(gpu->modules, &order);
    void **library = &gpu->modules[i].library;
    return (*library || gpu_module_load(library, &gpu->compiled[i], order, gpu->info.arch, why)) &&
           preload(*out = gpu->compiled[i], why);
}

static bool prepare(backend *self, const kernel_order *order, failure *why) {
    gpu_kernels kernels;
    return kernels_for((gpu_backend *)self, *order, &kernels, why);
}

static bool run(backend *self, const batch *b, monitor *m, failure *why) {
    gpu_backend *gpu = (gpu_backend *)self;
    launcher l = {{}, gpu->stream, b->job, b->group_count, {}};
    if (!kernels_for(gpu, b->kernels, &l.kernels, why) || !upload(gpu, b, &l.j, why))
        return false;
    l.slice.jacobians = gpu->jacobians.data;
    float start = 0, length = 0; /* in ms */
    if (!cuda_ok(cudaEventRecord(gpu->began, gpu->stream), why) ||
        (batch_starts(b) && !l.launch(GPU_START, why)) ||
        !(b->kernels.adaptive ? run_adaptive_slices : run_slices)(gpu, b, l, m, why) ||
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

static void destroy(gpu_backend *gpu) {
    cudaSetDevice(gpu->device);
    for (device_buffer *buffer : gpu->buffers())
        buffer->release();
    const cudaEvent_t events[] = {gpu->epoch, gpu->began, gpu->ended, gpu->slice_done[0],
                                  gpu->slice_done[1]};
    for (cudaEvent_t event : events)
        if (event)
            cudaEventDestroy(event);
    if (gpu->stream)
        cudaStreamDestroy(gpu->stream);
    cudaGetLastError(); /* or a broken GPU's would be laid at the door of the next */
    free(gpu);
}

/* A small run's stream and buffers wait for the next, since making them takes longer than it does.
 */
static std::atomic<gpu_backend *> spare;

static void release(backend *self) {
    gpu_backend *gpu = (gpu_backend *)self;
    size_t bytes = 0;
    for (const device_buffer *buffer : gpu->buffers())
        bytes += buffer->size;
    const bool sound = cudaStreamSynchronize(gpu->stream) == cudaSuccess;
    for (loaded_module *m = gpu->modules; m->library; m++)
        resident_release(std::exchange(m->library, nullptr));
    if (sound && bytes <= SPARE_BYTES)
        gpu = spare.exchange(gpu);
    if (gpu)
        destroy(gpu);
}

/* Fails too where this build has no code for the GPU. */
static bool take_device(gpu_backend *gpu, failure *why) {
    size_t available = 0, total = 0;
    if (!cuda_ok(cudaSetDevice(gpu->device), why) ||
        !cuda_ok(cudaMemGetInfo(&available, &total), why))
        return false;
    gpu->base.room = available / (2 * GPU_STREAMS);
    return preload(prebuilt[0].with(0), why);
}

static bool create_stream(gpu_backend *gpu, failure *why) {
    bool ok = cuda_ok(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), why);
    for (cudaEvent_t *timed : {&gpu->epoch, &gpu->began, &gpu->ended})
        ok = ok && cuda_ok(cudaEventCreate(timed), why);
    for (cudaEvent_t &awaited : gpu->slice_done)
        ok = ok && cuda_ok(cudaEventCreateWithFlags(&awaited,
                                                    cudaEventBlockingSync | cudaEventDisableTiming),
                           why);
    return ok;
}

static bool tie_clocks(gpu_backend *gpu, failure *why) {
    const bool ok = cuda_ok(cudaEventRecord(gpu->epoch, gpu->stream), why) &&
                    cuda_ok(cudaEventSynchronize(gpu->epoch), why);
    gpu->epoch_seconds = timer_now();
    return ok;
}

backend *gpu_open(int device, int host_threads, failure *why) {
    gpu_backend *gpu = spare.exchange(nullptr);
    if (gpu && gpu->device != device)
        destroy(std::exchange(gpu, nullptr));
    if (!gpu && !(gpu = (gpu_backend *)allocated(calloc(1, sizeof *gpu), why)))
        return nullptr;
    backend *base = &gpu->base;
    gpu->device = device;
    if (!gpu_describe(device, &gpu->info, why) || !take_device(gpu, why) ||
        !(gpu->stream || create_stream(gpu, why)) || !tie_clocks(gpu, why)) {
        destroy(gpu);
        return nullptr;
    }
    snprintf(base->name, sizeof base->name, "gpu (%s)", gpu->info.common.name);
    base->group_size[PRECISION_DOUBLE] = base->group_size[PRECISION_SINGLE] = WARP;
    base->round = (size_t)schedulers(gpu) * WARP;
    base->good_tile = 12 * base->round;
    base->pace = gpu->info.common.pace;
    base->host_threads = host_threads;
    base->run = run, base->prepare = prepare, base->close = release;
    return base;
}
