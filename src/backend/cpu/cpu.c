#include "backend/cpu/cpu.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/cpu/module.h"
#include "backend/cpu/refill.h"
#include "backend/resident.h"
#include "base/text.h"
#include "base/timer.h"
#include "built.h"

/* The Jacobians of a slice then stay in the first-level cache on their way to the matmul. */
enum { SLICE_WINDOWS = 32 };
enum { SLICE_ITERATIONS = 1 << 16 }; /* a map passes none */

#define DECLARED(name) extern const cpu_kernels kernels_##name;
#define LISTED(name) {#name, &kernels_##name},

EACH_CPU_SET(DECLARED)

static const struct {
    const char *name;
    const cpu_kernels *kernels;
} prebuilt[] = {EACH_CPU_SET(LISTED)};

typedef struct {
    backend base;
    int isa;
    loaded_module modules[MAX_MODULES];
    const cpu_kernels *compiled[MAX_MODULES];
} cpu_backend;

/* Neighbouring groups that one thread takes through their whole run. */
typedef struct {
    int first, count;
} task;

/* NULL if the build has no such set. */
static const cpu_kernels *find_prebuilt(int isa, const kernel_order *order) {
    for (size_t i = 0; i < COUNT_OF(prebuilt); i++)
        if (source_is_prebuilt_as(order, instruction_sets[isa].name, prebuilt[i].name))
            return prebuilt[i].kernels;
    return NULL;
}

int cpu_lanes(int isa, int precision) {
    return find_prebuilt(isa, &(kernel_order){NULL, "duffing", "rk4", .precision = precision})
        ->lanes;
}

/* Measured with `duffing bench`. Without vectors, an FMA is a call of the library. */
pace cpu_pace(int isa, int cores) {
    const double lane_rate = cpu_lanes(isa, PRECISION_DOUBLE) == 1 ? 4e8 : 3.2e9;
    pace p;
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        p.rate[precision] = lane_rate * cpu_lanes(isa, precision) * cores;
        p.delay[precision] = 1 / lane_rate;
    }
    return p;
}

static long long windows_in_interval(const batch *b, int group) {
    const long long all = batch_windows(b, b->job.groups[group].steps);
    return all <= b->from ? 0 : (all < b->until ? all : b->until) - b->from;
}

/* Wide tasks do more per second, but near the end narrow ones keep all threads busy. */
static int split_into_tasks(const batch *b, int wide, int threads, task *tasks) {
    const job_group *groups = b->job.groups;
    double left = 0;
    for (int g = 0; g < b->group_count; g++)
        left += (double)windows_in_interval(b, g);
    int count = 0;
    double level = 0; /* the work left when the latest round of tasks is out */
    for (int g = 0; g < b->group_count; g += tasks[count++].count) {
        const double own = (double)windows_in_interval(b, g);
        const bool fits =
            g + wide <= b->group_count && groups[g + wide - 1].steps == groups[g].steps;
        /* A round of wide tasks is begun if most threads have work, and then seen through. */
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
    for (int u = 0; u < t.count && batch_starts(b); u++)
        kernels->start(&b->job, t.first + u);
    while (slice.first < end && !monitor_stopped(m)) {
        slice.count = slice.first + slice.count < end ? slice.count : (int)(end - slice.first);
        kernels->run_slice(&b->job, t.first, t.count > 1, &slice);
        slice.first += slice.count;
        if (slice.first - reported >= 4096 || slice.first == end) {
            monitor_add(m, STEPS_DONE, worth * t.count * (double)(slice.first - reported));
            reported = slice.first;
        }
    }
    for (int u = 0; u < t.count && slice.first >= end && batch_ends(b); u++)
        kernels->finish(&b->job, t.first + u);
}

static const cpu_kernels *kernels_for(cpu_backend *cpu, const kernel_order *order, failure *why) {
    const cpu_kernels *built = find_prebuilt(cpu->isa, order);
    if (built)
        return built;
    const int i = module_place(cpu->modules, order);
    if (!cpu->modules[i].library)
        cpu->compiled[i] = cpu_module_load(&cpu->modules[i].library, order, cpu->isa, why);
    return cpu->compiled[i];
}

const cpu_kernels *cpu_kernels_for(backend *cpu, const kernel_order *order, failure *why) {
    return kernels_for((cpu_backend *)cpu, order, why);
}

static bool prepare(backend *self, const kernel_order *order, failure *why) {
    return kernels_for((cpu_backend *)self, order, why) != NULL;
}

static bool run(backend *self, const batch *b, monitor *m, failure *why) {
    const cpu_kernels *kernels = kernels_for((cpu_backend *)self, &b->kernels, why);
    if (!kernels)
        return false;
    const int wide = kernels->interleaved(b->job.features);
    const int threads = self->host_threads < b->group_count ? self->host_threads : b->group_count;
    const int usual = b->kernels.driver && b->job.window == 1 ? SLICE_ITERATIONS : SLICE_WINDOWS;
    const int windows = b->slice_limit > 0 && b->slice_limit < usual ? b->slice_limit : usual;
    if (b->kernels.adaptive)
        return refill_run(kernels, b, threads, m, why);
    const int stride = wide * self->group_size[b->kernels.precision];
    const size_t per_thread = (size_t)SLICE_WINDOWS * (size_t)(batch_jacobian_entries(b) * stride) *
                              scalar_size(b->kernels.precision);
    char *jacobians = aligned_alloc(64, per_thread * (size_t)threads + 64);
    task *tasks = malloc((size_t)b->group_count * sizeof *tasks);
    const bool ready = jacobians && tasks;
    if (ready) {
        const int count = split_into_tasks(b, wide, threads, tasks);
        const double worth = batch_window_worth(b), began = timer_now();
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int t = 0; t < count; t++) {
            char *own = jacobians + per_thread * (size_t)omp_get_thread_num();
            run_task(kernels, b, tasks[t], (job_slice){b->from, windows, own, stride, NULL}, worth,
                     m);
        }
        monitor_note_kernels(m, began, timer_now());
    }
    free(tasks);
    free(jacobians);
    if (!ready)
        return NO_MEMORY(why);
    return !monitor_stopped(m) || INTERRUPTED(why);
}

static void release(backend *self) {
    for (const loaded_module *m = ((cpu_backend *)self)->modules; m->library; m++)
        resident_release(m->library);
    free(self);
}

phrase cpu_name(int isa, int threads) {
    phrase name = {0};
    phrase_add(&name, "cpu (%s, %d thread%s)", instruction_sets[isa].name, threads,
               plural((size_t)threads));
    return name;
}

backend *cpu_open(int threads, failure *why) {
    int isa = 0;
    if (!cpu_choose_isa(&isa, why))
        return NULL;
    cpu_backend *cpu = allocated(calloc(1, sizeof *cpu), why);
    if (!cpu)
        return NULL;
    const int cpus = cpu_allotted();
    threads = threads > 0 ? threads : cpu_threads(cpus);
    cpu->isa = isa;
    cpu->base = (backend){
        .group_size = {cpu_lanes(isa, PRECISION_DOUBLE), cpu_lanes(isa, PRECISION_SINGLE)},
        .in_place = true,
        .good_tile = (size_t)threads * 2048 + 8192,
        .round = (size_t)threads * 48, /* whole wide tasks of two, three or four vectors */
        .pace = cpu_pace(isa, threads < cpus ? threads : cpus),
        .room = SIZE_MAX,
        .host_threads = threads,
        .run = run,
        .prepare = prepare,
        .close = release};
    snprintf(cpu->base.name, sizeof cpu->base.name, "%.99s", cpu_name(isa, threads).text);
    return &cpu->base;
}
