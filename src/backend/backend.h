/* A backend runs the kernels on one device. The rest of the program sees only this interface. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "backend/source.h"
#include "base/failure.h"
#include "base/monitor.h"
#include "base/text.h"
#include "base/timer.h"
#include "kernels/job.h"

static inline unsigned scalar_size(int precision) {
    return precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
}

/* A job in the host's memory, with its groups sorted by falling steps. */
typedef struct {
    job job;
    kernel_order kernels;
    bool pairs;       /* a twin alone may run on a lane of its own */
    int instructions; /* in one step, roughly */
    int group_count;
    int group_size;
    int host_rows; /* rows to a block in job.data */
    /* The interval to take, in windows of the part. Unless that is the whole run, job.data holds
     * every row that is in use. */
    long long from, until;
    size_t table_bytes;
    int slice_limit; /* the most windows in one slice; 0 leaves it to the backend */
    double steps;    /* in the part, of all its points together, padding left out */
} batch;

typedef struct backend backend;

/* How fast a device is, roughly. One without doubles has a rate of 0 for them. */
typedef struct {
    double rate[PRECISION_COUNT];  /* instructions a second, over all its lanes */
    double delay[PRECISION_COUNT]; /* seconds an instruction, along one orbit */
} pace;

/* For `all` instructions, of which `serial` follow one another. */
double pace_seconds(const pace *p, int precision, double all, double serial);

struct backend {
    char name[160];
    int group_size[PRECISION_COUNT];
    bool in_place;    /* works in job.data itself, which must then hold every row */
    size_t good_tile; /* enough points to keep it busy */
    size_t round;     /* the points that it works on side by side; a tile is best a multiple */
    size_t room;      /* bytes of its own memory that a batch's blocks may take */
    pace pace;
    int streams;      /* the backends that are open on its device, if there are several */
    int host_threads; /* for the host's share of the work */
    const char *unlike[PRECISION_COUNT]; /* why it may not give the CPU's bits, or NULL */

    /* Compiles and loads the kernels now, which their first batch would do otherwise. All orders
     * must be of one model and precision. */
    bool (*prepare)(backend *self, const kernel_order *order, failure *why);

    /* Reads the input rows, and fills the output rows. */
    bool (*run)(backend *self, const batch *b, monitor *m, failure *why);

    void (*close)(backend *self);
};

/* On one GPU. While one copies results or reruns a few points, the others keep the chip full. */
enum { USUAL_STREAMS = 3 };

/* Of the memory that a backend usually takes. More streams than usual take no more together. */
static inline size_t backend_share(const backend *b, size_t bytes) {
    return b->streams > USUAL_STREAMS ? bytes / (size_t)b->streams * USUAL_STREAMS : bytes;
}

/* What a tile of about that many points should be a multiple of. Less than a round is better shared
 * out than rounded up, and many streams fill each other's rounds. */
static inline size_t backend_tile_unit(const backend *b, int precision, size_t points) {
    return points >= b->round && b->streams <= USUAL_STREAMS ? b->round
                                                             : (size_t)b->group_size[precision];
}

typedef struct {
    char name[96];
    phrase details; /* for duffing devices */
    pace pace;
    int streams;          /* backends that are worth opening on it at once */
    int settling_streams; /* or that many, if it is more, while the host settles points */
    long card;            /* the same in every family that drives it, or else 0 */
} device_info;

/* By its place on the PCI bus. */
static inline long card_at(int domain, int bus, int device) {
    return 1 + ((long)domain << 16 | bus << 8 | device);
}

typedef struct {
    int all;
    int gpus; /* the leading ones: each is a GPU, and no two are the same card */
} device_count;

/* A family of devices, such as those that CUDA drives. */
typedef struct {
    const char *name; /* as --backend takes it */
    /* Whether there is a driver with a device behind it, even one that this build cannot use. */
    bool (*present)(failure *why);
    /* Fails with the cause unless there is at least one. It may take some tenths of a second. */
    bool (*count)(device_count *count, failure *why);
    bool (*describe)(int device, device_info *info, failure *why);
    /* NULL on failure. `threads` of the host work for it; 0 takes the default. */
    backend *(*open)(int device, int threads, failure *why);
    /* Roughly, for kernels that are not prebuilt; 0 if they are in the cache. It starts no device.
     */
    double (*compile_seconds)(const kernel_order *order);
    bool compiles_all; /* as it has no prebuilt kernels */
    /* NULL, or else it leaves the kernels for `prepare` to find, which reports any failure. It may
     * run while the device is being opened. */
    void (*compile_ahead)(int device, const kernel_order *order);
} backend_driver;

/* The registry, which ends with NULL. The CPU comes first, and then GPUs in order of preference. */
extern const backend_driver *const backend_drivers[];
extern const backend_driver cpu_driver, cuda_driver, opencl_driver;

/* Kernels that a backend has compiled, so that each order is loaded once. */
typedef struct {
    const char *method, *stand_in;
    int features;
    bool shots, measures;
    void *library;
} loaded_module;

enum { MAX_MODULES = 32 };

/* The place of the order's module, or else of a free one, which it claims. */
int module_place(loaded_module modules[MAX_MODULES], const kernel_order *order);

/* Of a window's Jacobian, as the integrator passes it to the matmul. */
static inline int batch_jacobian_entries(const batch *b) {
    const kernel_order *k = &b->kernels;
    return order_passes_jacobians(k) ? k->dimension * k->dimension : 0;
}

/* The windows in the part at `steps` a period. With adaptive steps there is no telling. */
static inline long long batch_windows(const batch *b, int steps) {
    if (b->kernels.adaptive)
        return INT64_MAX / 2;
    return (long long)(b->job.end - b->job.begin) * ((steps + b->job.window - 1) / b->job.window);
}

/* With adaptive steps: the share of the part that a lane has done, from its row `progress`. It is 1
 * once the lane has paused or ended, and less before. */
static inline double batch_part_progress(const batch *b, double progress) {
    const double before = (double)b->job.begin / b->job.periods;
    return progress >= b->job.goal
               ? 1
               : fmin((progress - before) / (b->job.goal - before), 1 - 0x1p-53);
}

/* The same by its row in job.data. Lanes count through all groups. */
static inline double batch_lane_progress(const batch *b, size_t lane) {
    const size_t width = (size_t)b->group_size;
    const size_t row = lane / width * (size_t)b->host_rows + (size_t)b->job.own.progress;
    return batch_part_progress(b, ((const double *)b->job.data)[row * width + lane % width]);
}

/* And what all have done, in whole parts of a group. It is exactly group_count once they have all
 * ended, and less before. */
double batch_progress(const batch *b);

/* The period from which the closing rows are in use. */
static inline int job_closes_from(const job *j) {
    if (j->signal_samples > 0 || j->past.length > 0)
        return 0;
    return j->periods - (int)fmax(fmax(j->sections, j->cycle), fmax(j->trajectory, j->watched));
}

/* The first group that may have written to its closing rows after that many windows. So may all
 * that follow it. */
int batch_first_closing(const batch *b, long long windows);

static inline bool batch_starts(const batch *b) {
    return b->from == 0 && b->job.begin == 0;
}

/* These two hold once the interval has run. */
static inline bool batch_ends_part(const batch *b) {
    if (b->kernels.adaptive)
        return batch_progress(b) == b->group_count;
    return b->until >= batch_windows(b, b->job.groups[0].steps);
}

static inline bool batch_ends(const batch *b) {
    return b->job.end == b->job.periods && batch_ends_part(b);
}

/* What one window of one group adds to the batch's progress. */
double batch_window_worth(const batch *b);
