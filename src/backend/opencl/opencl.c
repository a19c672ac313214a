/* The OpenCL backend: one queue, as gpu/gpu.c drives it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cache.h"
#include "backend/opencl/program.h"

typedef struct {
    gpu common;
    const opencl_device *device;
    handle queue;
    handle first, last; /* launch since the batch began */
    handle marks[GPU_MARKS];
    loaded_module modules[MAX_MODULES];
    handle kernels[MAX_MODULES][GPU_STAGES]; /* its own, since their arguments are part of them */
    const handle *prepared;
} opencl_backend;

static opencl_backend *own(gpu *g) {
    return (opencl_backend *)g;
}

static bool allocate(gpu *g, size_t bytes, void **buffer, failure *why) {
    int result = 0;
    *buffer = cl.CreateBuffer(own(g)->device->context, OCL_MEM_READ_WRITE, bytes, NULL, &result);
    return opencl_ok(result, "make a buffer", why);
}

static void release_buffer(gpu *g, void *buffer) {
    (void)g;
    cl.ReleaseMemObject(buffer);
}

static bool copy(gpu *g, const gpu_copy *c, failure *why) {
    handle queue = own(g)->queue;
    const size_t corner[] = {c->offset % c->pitch, c->offset / c->pitch, 0}, start[] = {0, 0, 0};
    const size_t size[] = {c->width, c->height, 1};
    int result = 0;
    if (c->height == 1 && c->up)
        result = cl.EnqueueWriteBuffer(queue, c->buffer, true, c->offset, c->width, c->host, 0,
                                       NULL, NULL);
    else if (c->height == 1)
        result = cl.EnqueueReadBuffer(queue, c->buffer, true, c->offset, c->width, c->host, 0, NULL,
                                      NULL);
    else if (c->up)
        result = cl.EnqueueWriteBufferRect(queue, c->buffer, true, corner, start, size, c->pitch, 0,
                                           c->host_pitch, 0, c->host, 0, NULL, NULL);
    else
        result = cl.EnqueueReadBufferRect(queue, c->buffer, true, corner, start, size, c->pitch, 0,
                                          c->host_pitch, 0, c->host, 0, NULL, NULL);
    return opencl_ok(result, "copy", why);
}

/* Either event may be NULL. */
static void keep_event(handle *place, handle event) {
    if (event)
        cl.RetainEvent(event);
    if (*place)
        cl.ReleaseEvent(*place);
    *place = event;
}

/* See WIDE in kernels/job.h. */
static void narrow(job *j) {
    double *const wide[] = {&j->signal_interval, &j->goal, &j->tolerance, &j->roughest};
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        memcpy(wide[i], &(float){(float)*wide[i]}, sizeof(float));
}

/* The arguments are those of KERNEL in kernels/driver/threads_opencl.h. */
static bool launch(gpu *g, int stage, const gpu_launch *l, int warps, int rows, failure *why) {
    opencl_backend *o = own(g);
    const job_slice *s = &l->slice;
    job j = l->j;
    if (!opencl_has_doubles(o->device))
        narrow(&j);
    const handle buffers[] = {j.data,          (handle)j.groups, (handle)j.tables,
                              (handle)j.marks, s->jacobians,     (handle)s->points};
    const program_argument arguments[] = {
        ARGUMENT(j),          ARGUMENT(buffers[0]), ARGUMENT(buffers[1]), ARGUMENT(buffers[2]),
        ARGUMENT(buffers[3]), ARGUMENT(buffers[4]), ARGUMENT(buffers[5]), ARGUMENT(s->first),
        ARGUMENT(s->stride),  ARGUMENT(s->count),   ARGUMENT(l->groups)};
    const program_launch whole = {o->prepared[stage], arguments,    COUNT_OF(arguments),
                                  (size_t)warps,      (size_t)rows, (size_t)g->width};
    handle event = NULL;
    if (!program_enqueue(o->queue, &whole, &event, why))
        return false;
    keep_event(&o->last, event);
    keep_event(&o->first, o->first ? o->first : event);
    cl.ReleaseEvent(event);
    return true;
}

/* A mark is the last launch before it: not every driver times a marker of its own. */
static bool mark(gpu *g, gpu_mark m, failure *why) {
    opencl_backend *o = own(g);
    if (m == BEGIN_MARK)
        keep_event(&o->first, NULL);
    keep_event(&o->marks[m], o->last);
    return opencl_ok(cl.Flush(o->queue), "launch a kernel", why);
}

static bool await(gpu *g, gpu_mark m, failure *why) {
    const handle *event = &own(g)->marks[m];
    return !*event || opencl_ok(cl.WaitForEvents(1, event), "run a kernel", why);
}

static bool finish(gpu *g, failure *why) {
    return opencl_ok(cl.Finish(own(g)->queue), "run a kernel", why);
}

static bool times(gpu *g, double *began, double *ended, failure *why) {
    const opencl_backend *o = own(g);
    double seconds = 0;
    const bool ok = !o->first || program_seconds(o->first, o->last, &seconds, why);
    *ended = timer_now(), *began = *ended - seconds;
    return ok;
}

static const gpu_calls calls = {allocate, release_buffer, copy, launch, mark, await, finish, times};

static char *source_of(const kernel_order *order) {
    return source_text(order, "opencl", "gpu", OPENCL_PROLOGUE);
}

static handle load_program(const opencl_backend *o, const kernel_order *order, failure *why) {
    phrase flags = {0};
    phrase_add(&flags, "-DWANTED_STAGES=%u", gpu_stages(&o->common, order));
    char *source = allocated(source_of(order), why);
    handle program = source ? program_load(o->device, source, flags.text, why) : NULL;
    free(source);
    return program;
}

static bool prepare(backend *self, const kernel_order *order, failure *why) {
    opencl_backend *o = (opencl_backend *)self;
    const int i = module_place(o->modules, order);
    void **program = &o->modules[i].library;
    if (!*program && !(*program = load_program(o, order, why)))
        return false;
    int result = 0;
    for (int stage = 0; result == 0 && stage < GPU_STAGES; stage++)
        if (gpu_stages(&o->common, order) >> stage & 1 && !o->kernels[i][stage])
            o->kernels[i][stage] =
                cl.CreateKernel(*program, gpu_kernel_name(stage, order).text, &result);
    o->prepared = o->kernels[i];
    return opencl_ok(result, "find a kernel", why);
}

static void release(backend *self) {
    opencl_backend *o = (opencl_backend *)self;
    cl.Finish(o->queue);
    keep_event(&o->first, NULL), keep_event(&o->last, NULL);
    for (int m = 0; m < GPU_MARKS; m++)
        keep_event(&o->marks[m], NULL);
    for (int i = 0; o->modules[i].library; i++) {
        for (int stage = 0; stage < GPU_STAGES; stage++)
            if (o->kernels[i][stage])
                cl.ReleaseKernel(o->kernels[i][stage]);
        resident_release(o->modules[i].library);
    }
    gpu_release_buffers(&o->common);
    cl.ReleaseCommandQueue(o->queue);
    free(o);
}

static void take_measures(gpu *g, const opencl_device *d) {
    backend *base = &g->base;
    g->width = d->width, g->schedulers = d->schedulers, g->spreads = d->local_memory;
    g->largest_buffer = d->largest_buffer;
    base->room =
        (size_t)fmin((double)d->memory / (2 * USUAL_STREAMS), (double)d->largest_buffer / 2);
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        g->rate[precision] = d->rate[precision];
        base->pace.rate[precision] = 0.8 * d->rate[precision];
        base->pace.delay[precision] =
            fmax(d->schedulers * d->width / fmax(d->rate[precision], 1), 1e-9);
        base->unlike[precision] = d->unlike[precision];
    }
    snprintf(base->name, sizeof base->name, "opencl (%s)", d->info.name);
}

static backend *open_device(int device, int host_threads, failure *why) {
    const opencl_device *d = opencl_start(device, why);
    opencl_backend *o = d ? allocated(calloc(1, sizeof *o), why) : NULL;
    int result = 0;
    if (!o)
        return NULL;
    o->device = d,
    o->queue = cl.CreateCommandQueue(d->context, d->id, OCL_QUEUE_PROFILING_ENABLE, &result);
    if (!opencl_ok(result, "make a queue", why)) {
        free(o);
        return NULL;
    }
    gpu *g = &o->common;
    g->calls = &calls, g->base.host_threads = host_threads;
    g->base.prepare = prepare, g->base.close = release;
    take_measures(g, d);
    gpu_complete(g);
    return &g->base;
}

static bool present(failure *why) {
    device_count count;
    return opencl_count(&count, why) && (count.gpus > 0 || FAIL(why, "OpenCL finds no GPU"));
}

static bool describe(int device, device_info *info, failure *why) {
    const opencl_device *d = opencl_find(device, why);
    return d && (*info = d->info, true);
}

static double compile_seconds(const kernel_order *order) {
    char *source = source_of(order);
    const bool cached = source && cache_holds(source);
    free(source);
    return cached ? 0 : 4 * (order->dimension > LARGEST_DIM_IN_ONE_THREAD ? 3 : 1);
}

const backend_driver opencl_driver = {"opencl",    present,         opencl_count, describe,
                                      open_device, compile_seconds, true,         NULL};
