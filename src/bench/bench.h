/* The benchmark: the devices that take part, and a function that fills each table. */
#pragma once

#include "backend/cpu/cpu.h"
#include "bench/sheet.h"
#include "plan/settings.h"

typedef struct {
    sheet sheet;
    double effort; /* 1 in a run of the usual length */
    cpu_info cpu;
    int threads;
    backend *gpu;    /* NULL if none takes part */
    failure no_gpu;  /* and then why */
    double start_up; /* seconds, of the GPU */
    backend *opencl; /* likewise */
    /* Why a device cannot run typed equations; the code is DUFFING_OK where it can. */
    failure no_workloads[DEVICE_COUNT];
} bench;

/* Heeds the settings' backend and threads. DUFFING_BENCH_SECONDS sets the length of the whole.
 * The caller closes it, whatever the outcome. */
bool bench_open(bench *b, const settings *s, failure *why);
void bench_close(bench *b);

/* Each table builds on those before it. */
bool bench_fill(bench *b, table_id table, failure *why);

/* Where a measurement runs. */
typedef struct {
    device_id device;
    int threads; /* 0 on a GPU */
} place;

/* Those that take part in every table. */
static inline int bench_devices(const bench *b) {
    return b->gpu ? 2 : 1;
}

/* NULL for the CPU. */
static inline backend *bench_backend(const bench *b, int device) {
    return device == DEVICE_GPU ? b->gpu : device == DEVICE_OPENCL ? b->opencl : NULL;
}

/* The points that a measurement on a GPU starts with. A small device starts with fewer. */
static inline size_t bench_least_points(const bench *b, int device, size_t usual) {
    const size_t enough = 4 * bench_backend(b, device)->round;
    return enough < usual / 4 ? enough : usual;
}

static inline place bench_whole(const bench *b, int device) {
    return (place){(device_id)device, device == DEVICE_CPU ? b->threads : 0};
}

/* The time for the repeats of one measurement. */
static inline double bench_allowance(const bench *b) {
    return 0.33 * b->effort;
}

/* Runs something once, and gives the time of its kernels. */
typedef bool timed_fn(void *user, double *seconds, failure *why);

/* Lowers `best` to the shortest time of as many runs as fit in `allowance`. Other load on
 * the machine only ever adds time, so the shortest is the one that repeats. */
bool bench_repeat(timed_fn *run, void *user, double allowance, double *best, failure *why);

/* Measures the FMAs a second. A processor's speed drifts, so each row has its own. */
bool bench_peak(const bench *b, place at, int precision, double *peak, failure *why);

typedef bool table_fn(bench *b, failure *why);

table_fn measure_stages, measure_modes, measure_threads, measure_sizes, find_crossover,
    measure_matmuls, measure_workloads, measure_opencl;

/* The first of the workloads. Its stage stays NULL where the device cannot run typed equations. */
bool measure_bubble(bench *b, place at, sheet_row *row, failure *why);
