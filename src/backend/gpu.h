/* The CUDA backend. A build without nvcc has gpu_absent.c behind the same interface. */
#ifndef DUFFING_BACKEND_GPU_H
#define DUFFING_BACKEND_GPU_H

#include "backend/backend.h"

/* Backends opened on one GPU. While one copies results or reruns a few points, the others keep
 * the chip full. */
enum { GPU_STREAMS = 3 };

typedef struct {
    char name[96];
    size_t memory;
    int multiprocessors;
    int major, minor;             /* compute capability */
    int driver;                   /* the CUDA version it supports: 1000 major + 10 minor */
    double rate[PRECISION_COUNT]; /* nominal instructions a second */
} gpu_info;

/* Whether a driver is installed. Unlike the calls below, which take 0.3 s to start CUDA, this only
 * looks for its library. */
bool gpu_driver_present(failure *why);

/* Fails with the cause unless there is at least one. */
bool gpu_count(int *count, failure *why);
bool gpu_describe(int device, gpu_info *info, failure *why);

/* Measured with `duffing bench`. A warp that has a scheduler to itself waits on its own results. */
static inline pace gpu_pace(const gpu_info *info) {
    pace p;
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        const double issue = (double)WARP * info->multiprocessors / info->rate[precision];
        p.rate[precision] = 0.8 * info->rate[precision];
        p.delay[precision] = issue > 1e-9 ? issue : 1e-9;
    }
    return p;
}

/* NULL on failure. */
backend *gpu_open(int device, int host_threads, failure *why);

#endif
