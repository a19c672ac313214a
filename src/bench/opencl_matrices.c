/* The matmul's stages through OpenCL. */
#include <stdlib.h>

#include "backend/opencl/program.h"
#include "backend/resident.h"
#include "base/array.h"
#include "bench/matrices.h"

/* Elements in each array. */
enum { LEAST = 1 << 16, MOST = 1 << 26 };

/* A work-item keeps all of b up to this size, and beyond it that many columns. The work-items that
 * share a matrix are in neighbouring groups, so that they find its a in the cache. */
enum { LARGEST_WHOLE = 8, COLUMNS = 4 };

#define SOURCE                                                                                     \
    OPENCL_TARGET                                                                                  \
    "#include \"kernels/math/matmul.h\"\n"                                                         \
    "#define ARRAYS const stored *restrict a, const stored *restrict b, stored *restrict c\n"      \
    "#define WIDTH(n) (n <= LARGEST_WHOLE ? n : COLUMNS)\n"                                        \
    "#define PRODUCT(n) __kernel void product_##n(ARRAYS, long count) { "                          \
    "    const long group = get_group_id(0), parts = n / WIDTH(n); "                               \
    "    const long i = group / parts * GROUP + get_local_id(0); "                                 \
    "    if (i < count) "                                                                          \
    "        matmul_columns(n, group % parts * WIDTH(n), WIDTH(n), count, a + i, b + i, c + i); "  \
    "}\n"                                                                                          \
    "PRODUCT(2) PRODUCT(3) PRODUCT(4) PRODUCT(8) PRODUCT(16)\n"                                    \
    "__kernel void copy(ARRAYS, long count) {\n"                                                   \
    "    EACH (k, COLUMNS) {\n"                                                                    \
    "        const long i = (get_group_id(0) * COLUMNS + k) * GROUP + get_local_id(0);\n"          \
    "        if (i < count) c[i] = a[i];\n"                                                        \
    "    }\n"                                                                                      \
    "}\n"

enum { A, B, C, ARRAYS };

typedef struct {
    const opencl_device *device;
    handle queue, program, arrays[ARRAYS];
    double *staged; /* room for an array */
} workshop;

static bool run(const matrices *m, const matmul_stage *self, int n, size_t count, double *seconds,
                failure *why) {
    const workshop *w = m->own;
    const size_t width = (size_t)w->device->width, span = width * (self->copy ? COLUMNS : 1);
    const size_t parts = self->copy || n <= LARGEST_WHOLE ? 1 : (size_t)n / COLUMNS;
    const size_t items = self->copy ? count * (size_t)(n * n) : count;
    const program_argument arguments[] = {ARGUMENT(w->arrays[A]), ARGUMENT(w->arrays[B]),
                                          ARGUMENT(w->arrays[C]), ARGUMENT(items)};
    phrase name = {0};
    int result = 0;
    phrase_add(&name, "product_%d", n);
    handle kernel = cl.CreateKernel(w->program, self->copy ? "copy" : name.text, &result);
    const program_launch l = {
        kernel, arguments, COUNT_OF(arguments), (items + span - 1) / span * parts, 1, width};
    const bool ok =
        opencl_ok(result, "find a kernel", why) && program_time(w->queue, &l, seconds, why);
    if (kernel)
        cl.ReleaseKernel(kernel);
    return ok;
}

static const matmul_stage stages[] = {{"copy", run, .copy = true},
                                      {"registers", run, .copy = false}};

static bool upload(const matrices *m, int array, failure *why) {
    const workshop *w = m->own;
    return opencl_ok(cl.EnqueueWriteBuffer(w->queue, w->arrays[array], true, 0,
                                           m->elements * sizeof(double), w->staged, 0, NULL, NULL),
                     "copy", why);
}

static bool poison(const matrices *m, failure *why) {
    return upload(m, C, why);
}

static bool fetch(const matrices *m, size_t index, double *entry, failure *why) {
    const workshop *w = m->own;
    return opencl_ok(cl.EnqueueReadBuffer(w->queue, w->arrays[C], true, index * sizeof *entry,
                                          sizeof *entry, entry, 0, NULL, NULL),
                     "copy", why);
}

static void release(matrices *m) {
    workshop *w = m->own;
    for (int array = 0; array < ARRAYS; array++)
        if (w->arrays[array])
            cl.ReleaseMemObject(w->arrays[array]);
    if (w->queue)
        cl.ReleaseCommandQueue(w->queue);
    resident_release(w->program);
    free(w->staged);
    free(w);
}

/* What stays staged in the end is the poison. */
static bool fill(const matrices *m, failure *why) {
    workshop *w = m->own;
    for (int array = 0, result = 0; array < ARRAYS; array++) {
        for (size_t i = 0; i < m->elements; i++)
            w->staged[i] = array == C ? NAN : matrices_entry((size_t)array * m->elements + i);
        w->arrays[array] = cl.CreateBuffer(w->device->context, OCL_MEM_READ_WRITE,
                                           m->elements * sizeof(double), NULL, &result);
        if (!opencl_ok(result, "make a buffer", why) || !upload(m, array, why))
            return false;
    }
    return true;
}

static bool equip(const matrices *m, failure *why) {
    workshop *w = m->own;
    phrase flags = {0};
    int result = 0;
    phrase_add(&flags, "-DLARGEST_WHOLE=%d -DCOLUMNS=%d", LARGEST_WHOLE, COLUMNS);
    w->queue = cl.CreateCommandQueue(w->device->context, w->device->id, OCL_QUEUE_PROFILING_ENABLE,
                                     &result);
    return opencl_ok(result, "make a queue", why) &&
           (w->program = program_load(w->device, SOURCE, flags.text, why)) &&
           (w->staged = allocated(malloc(m->elements * sizeof(double)), why));
}

bool opencl_matrices_open(const bench *b, matrices *m, failure *why) {
    const opencl_device *d = opencl_start(0, why);
    workshop *w = d ? allocated(calloc(1, sizeof *w), why) : NULL;
    if (!w)
        return false;
    const double room = fmin((double)d->memory / (2 * ARRAYS), (double)d->largest_buffer);
    size_t elements = MOST;
    while (elements > LEAST && (double)elements > fmin(room / sizeof(double), b->effort * MOST))
        elements /= 2;
    w->device = d;
    *m = (matrices){.elements = elements,
                    .own = w,
                    .at = bench_whole(b, DEVICE_OPENCL),
                    .stages = stages,
                    .stage_count = COUNT_OF(stages),
                    .poison = poison,
                    .fetch = fetch,
                    .release = release};
    if (equip(m, why) && fill(m, why))
        return true;
    release(m);
    return false;
}
