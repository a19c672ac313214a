/* OpenCL's devices, and what each can do. */
#pragma once

#include "backend/gpu/gpu.h"
#include "backend/opencl/api.h"

typedef struct {
    int number; /* as duffing devices shows it */
    handle platform, id;
    device_info info;                    /* whose pace is the most that such a device could have */
    char driver[160];                    /* with the platform, and their versions */
    const char *flaw;                    /* why it cannot be used, or NULL */
    const char *unlike[PRECISION_COUNT]; /* as a backend has it */
    bool is_gpu, is_repeat;              /* the latter of a card that another platform has too */
    bool local_memory;                   /* that is faster than the rest */
    bool rounds_division;  /* of floats correctly, and their roots, if it is asked to */
    int width, schedulers; /* as a gpu has them */
    size_t memory, largest_buffer;
    handle context; /* NULL until it is first opened; it then lasts as long as the process */
    double rate[PRECISION_COUNT]; /* as measured then */
} opencl_device;

/* The GPUs come first, and the fastest of those. */
bool opencl_count(device_count *count, failure *why);

/* For a number below that count. NULL if it cannot be used. */
opencl_device *opencl_find(int number, failure *why);

/* The same with its context, its measured rates, and a check of its arithmetic. */
const opencl_device *opencl_start(int number, failure *why);

static inline bool opencl_has_doubles(const opencl_device *d) {
    return d->info.pace.rate[PRECISION_DOUBLE] > 0;
}
