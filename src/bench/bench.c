#include "bench/bench.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/timer.h"

enum { USUAL_SECONDS = 25, MOST_SECONDS = 600 };

static bool read_effort(double *effort, failure *why) {
    const char *text = getenv("DUFFING_BENCH_SECONDS");
    char *end = "";
    const double seconds = text && *text ? strtod(text, &end) : USUAL_SECONDS;
    *effort = seconds / USUAL_SECONDS;
    return (!*end && seconds > 0 && seconds <= MOST_SECONDS) ||
           REFUSE(why, "DUFFING_BENCH_SECONDS=%.40s: give a number above 0, up to %d",
                  text ? text : "", MOST_SECONDS);
}

/* This is the process's first use of CUDA, so it pays the start-up that a run pays. */
static bool start_gpu(bench *b, failure *why) {
    const double began = timer_now();
    device_count count;
    device_info gpu;
    if (!cuda_driver.count(&count, why) || !cuda_driver.describe(0, &gpu, why) ||
        !(b->gpu = cuda_driver.open(0, b->threads, why)))
        return false;
    b->start_up = timer_now() - began;
    snprintf(b->sheet.hardware[DEVICE_GPU], sizeof *b->sheet.hardware, "%s", gpu.name);
    return true;
}

/* A device that is no GPU takes part only if OpenCL is asked for by name. */
static bool start_opencl(bench *b, bool named, failure *why) {
    device_count count;
    device_info device;
    if (!opencl_driver.count(&count, why) ||
        !(named || count.gpus > 0 || FAIL(why, "OpenCL finds no GPU")) ||
        !opencl_driver.describe(0, &device, why))
        return false;
    if (device.pace.rate[PRECISION_DOUBLE] == 0)
        return FAIL(why, "%s has no doubles", device.name);
    if (!(b->opencl = opencl_driver.open(0, b->threads, why)))
        return false;
    snprintf(b->sheet.hardware[DEVICE_OPENCL], sizeof *b->sheet.hardware, "%s", device.name);
    return true;
}

bool bench_open(bench *b, const settings *s, failure *why) {
    *b = (bench){0};
    if (!read_effort(&b->effort, why) || !cpu_describe(&b->cpu, why))
        return false;
    b->threads = s->threads == AUTOMATIC ? b->cpu.threads : s->threads;
    snprintf(b->sheet.hardware[DEVICE_CPU], sizeof *b->sheet.hardware, "%s, %d core%s, %s",
             b->cpu.name, b->cpu.cores, plural((size_t)b->cpu.cores),
             instruction_sets[b->cpu.isa].name);
    if (s->backend == BACKEND_CPU) {
        (void)FAIL(&b->no_gpu, "left out by --backend cpu");
        return true;
    }
    const bool named = s->backend > BACKEND_GPU;
    start_gpu(b, &b->no_gpu);
    if (!start_opencl(b, named, why) && named)
        return FAIL_AT(why, "--backend opencl: ");
    *why = b->no_gpu;
    return s->backend != BACKEND_GPU || b->gpu || b->opencl || FAIL_AT(why, "--backend gpu: ");
}

void bench_close(bench *b) {
    if (b->gpu)
        b->gpu->close(b->gpu);
    if (b->opencl)
        b->opencl->close(b->opencl);
    sheet_free(&b->sheet);
}

bool bench_fill(bench *b, table_id table, failure *why) {
    static table_fn *const fill[TABLE_COUNT] = {
        [TABLE_STAGES] = measure_stages,       [TABLE_MODES] = measure_modes,
        [TABLE_THREADS] = measure_threads,     [TABLE_SIZES] = measure_sizes,
        [TABLE_CROSSOVER] = find_crossover,    [TABLE_MATMUL] = measure_matmuls,
        [TABLE_WORKLOADS] = measure_workloads, [TABLE_OPENCL] = measure_opencl};
    return fill[table](b, why);
}

bool bench_repeat(timed_fn *run, void *user, double allowance, double *best, failure *why) {
    enum { MOST_REPEATS = 20 };
    const double until = timer_now() + allowance;
    for (int i = 0; i < MOST_REPEATS && (isinf(*best) || timer_now() + *best < until); i++) {
        double seconds = 0;
        if (!run(user, &seconds, why))
            return false;
        *best = fmin(*best, seconds);
    }
    return true;
}
