#include "backend/cpu.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/cpu_kernels.h"
#include "base/portable.h"
#include "base/text.h"
#include "base/timer.h"
#include "compile/for_cpu.h"

/* The Jacobians of a slice then stay in the first-level cache on their way to the matmul. */
enum { SLICE_WINDOWS = 32 };

typedef struct {
    int lanes[PRECISION_COUNT];
    const cpu_kernels *kernels[MODEL_COUNT][VARIANT_COUNT];
    cpu_matmul_fn *matmul;
} isa_code;

#define LISTED(prefix, variant) &prefix##_##variant,
#define MODELS(cubic, general)                                                                     \
    {                                                                                              \
        { EACH_VARIANT(LISTED, cpu_kernels_##cubic) }                                              \
        , {                                                                                        \
            EACH_VARIANT(LISTED, cpu_kernels_##general)                                            \
        }                                                                                          \
    }

/* Scalar code is there to be right anywhere, and so makes do with the general model. */
static const isa_code codes[ISA_COUNT] = {
    {{1, 1}, MODELS(scalar_duffing, scalar_duffing), cpu_matmul_scalar},
#if defined(__x86_64__)
    {{4, 8}, MODELS(avx2_cubic, avx2_duffing), cpu_matmul_avx2},
    {{8, 16}, MODELS(avx512_cubic, avx512_duffing), cpu_matmul_avx512},
#endif
};

typedef struct {
    backend base;
    const isa_code *code;
    cpu_module typed[FEATURE_SETS];
} cpu_backend;

/* Neighbouring groups that one thread takes through their whole run. */
typedef struct {
    int first, count;
} task;

int cpu_lanes(isa_id isa, int precision) {
    return codes[isa].lanes[precision];
}

/* Measured with `duffing bench`. Without vectors, an FMA is a call of the library. */
pace cpu_pace(isa_id isa, int cores) {
    const double lane_rate = isa == ISA_ID_SCALAR ? 4e8 : 3.2e9;
    pace p;
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        p.rate[precision] = lane_rate * cpu_lanes(isa, precision) * cores;
        p.delay[precision] = 1 / lane_rate;
    }
    return p;
}

static long long windows_in_leg(const batch *b, int group) {
    const long long all = batch_windows(b, b->job.groups[group].steps);
    return all <= b->from ? 0 : (all < b->until ? all : b->until) - b->from;
}

/* Wide tasks do more per second, but near the end narrow ones keep all threads busy. */
static int split_into_tasks(const batch *b, int wide, int threads, task *tasks) {
    const job_group *groups = b->job.groups;
    double left = 0;
    for (int g = 0; g < b->group_count; g++)
        left += (double)windows_in_leg(b, g);
    int count = 0;
    double level = 0; /* the work left when the latest round of tasks is out */
    for (int g = 0; g < b->group_count; g += tasks[count++].count) {
        const double own = (double)windows_in_leg(b, g);
        const bool fits =
            g + wide <= b->group_count && groups[g + wide - 1].steps == groups[g].steps;
        /* A round of wide tasks is begun if there is work for most threads, and then seen through.
         */
        if (left <= level || count == 0)
            level = left > own * threads * (wide + 1) / 2 ? left - own * wide * threads : left;
        tasks[count] = (task){g, fits && left > level ? wide : 1};
        left -= own * tasks[count].count;
    }
    return count;
}

static void run_task(const cpu_kernels *kernels, const batch *b, task t, job_slice slice,
                     double worth, monitor *m) {
    const long long windows = batch_windows(b, b->job.groups[t.first].steps);
    const long long end = b->until < windows ? b->until : windows;
    long long reported = slice.first;
    for (int u = 0; u < t.count && b->from == 0; u++)
        kernels->start(&b->job, t.first + u);
    while (slice.first < end && !monitor_stopped(m)) {
        slice.count = slice.first + slice.count < end ? slice.count : (int)(end - slice.first);
        kernels->run_slice(&b->job, t.first, t.count > 1, &slice);
        slice.first += slice.count;
        if (slice.first - reported >= 4096 || slice.first == end) {
            monitor_advance(m, worth * t.count * (double)(slice.first - reported));
            reported = slice.first;
        }
    }
    for (int u = 0; u < t.count && slice.first >= end && batch_ends(b); u++)
        kernels->finish(&b->job, t.first + u);
}

static const cpu_kernels *kernels_for(cpu_backend *cpu, const batch *b, failure *why) {
    if (!b->source)
        return cpu->code->kernels[b->model][variant_of(b->method, b->precision)];
    cpu_module *module = &cpu->typed[b->job.features];
    const kernel_order order = batch_order(b);
    if (!module->kernels)
        cpu_module_load(module, &order, (isa_id)(cpu->code - codes), why);
    return module->kernels;
}

static bool run(backend *self, const batch *b, monitor *m, failure *why) {
    const cpu_kernels *kernels = kernels_for((cpu_backend *)self, b, why);
    if (!kernels)
        return false;
    const int wide = kernels->in_flight(b->job.features);
    const int threads = self->host_threads < b->group_count ? self->host_threads : b->group_count;
    const int windows =
        b->slice_limit > 0 && b->slice_limit < SLICE_WINDOWS ? b->slice_limit : SLICE_WINDOWS;
    const int stride = wide * self->group_size[b->precision];
    const size_t per_thread = (size_t)SLICE_WINDOWS *
                              (size_t)(b->dimension * b->dimension * stride) *
                              scalar_size(b->precision);
    char *jacobians = aligned_alloc(64, per_thread * (size_t)threads);
    task *tasks = malloc((size_t)b->group_count * sizeof *tasks);
    const bool ready = jacobians && tasks;
    if (ready) {
        const int count = split_into_tasks(b, wide, threads, tasks);
        const double worth = batch_window_worth(b), began = timer_now();
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int t = 0; t < count; t++) {
            char *own = jacobians + per_thread * (size_t)omp_get_thread_num();
            run_task(kernels, b, tasks[t], (job_slice){b->from, windows, own, stride}, worth, m);
        }
        monitor_note_kernels(m, began, timer_now());
    }
    free(tasks);
    free(jacobians);
    if (!ready)
        return NO_MEMORY(why);
    return !monitor_stopped(m) || INTERRUPTED(why);
}

static bool draw(backend *self, uint64_t seed, uint64_t block, const uint32_t *members,
                 size_t count, uint32_t *words, failure *why) {
    (void)self, (void)why;
    for (size_t i = 0; i < count; i++)
        same_philox(seed, members[i], block, words + 4 * i);
    return true;
}

static bool multiply(backend *self, int n, size_t count, const double *a, const double *b,
                     double *c, failure *why) {
    enum { CHUNK = 1024, LINE = 64 / sizeof *c };
    const isa_code *code = ((cpu_backend *)self)->code;
    /* The vectors begin where c reaches a cache line. */
    const size_t to_line = -((uintptr_t)c / sizeof *c) % LINE;
    const size_t head = to_line < count ? to_line : count;
    const size_t whole = count - (count - head) % (size_t)code->lanes[PRECISION_DOUBLE];
    (void)why;
    cpu_matmul_scalar(n, count, 0, head, a, b, c);
#pragma omp parallel for num_threads(self->host_threads) if (whole > CHUNK)
    for (size_t from = head; from < whole; from += CHUNK)
        code->matmul(n, count, from, from + CHUNK < whole ? from + CHUNK : whole, a, b, c);
    cpu_matmul_scalar(n, count, whole, count, a, b, c);
    return true;
}

static void release(backend *self) {
    for (int features = 0; features < FEATURE_SETS; features++)
        cpu_module_free(&((cpu_backend *)self)->typed[features]);
    free(self);
}

backend *cpu_open(isa_id isa, int threads, failure *why) {
    cpu_backend *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        (void)NO_MEMORY(why);
        return NULL;
    }
    threads = threads > 0 ? threads : omp_get_max_threads();
    cpu->code = &codes[isa];
    cpu->base = (backend){
        .group_size = {cpu_lanes(isa, PRECISION_DOUBLE), cpu_lanes(isa, PRECISION_SINGLE)},
        .in_place = true,
        .good_tile = (size_t)threads * 2048 + 8192,
        .round = (size_t)threads * 48, /* whole wide tasks of two, three or four vectors */
        .pace = cpu_pace(isa, threads < omp_get_num_procs() ? threads : omp_get_num_procs()),
        .room = SIZE_MAX,
        .host_threads = threads,
        .run = run,
        .draw = draw,
        .matmul = multiply,
        .close = release};
    snprintf(cpu->base.name, sizeof cpu->base.name, "cpu (%s, %d thread%s)", isa_names[isa],
             threads, plural((size_t)threads));
    return &cpu->base;
}
