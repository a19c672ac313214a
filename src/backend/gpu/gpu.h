/* What the backends of all GPUs share: the buffers, and the loops that launch a batch slice by
 * slice. Each of them supplies the calls of one queue, which takes its commands in order. */
#pragma once

#include "backend/backend.h"

typedef struct gpu gpu;

/* `height` pieces of `width` bytes, which lie a pitch apart. */
typedef struct {
    bool up;
    void *host, *buffer;
    size_t offset; /* in the buffer, and less than a pitch beyond a multiple of that */
    size_t host_pitch, pitch, width, height;
} gpu_copy;

/* What each launch of a batch passes on. Its pointers are those that `allocate` gave. */
typedef struct {
    job j;
    int groups;
    job_slice slice;
} gpu_launch;

typedef enum { EVEN_SLICE_MARK, ODD_SLICE_MARK, BEGIN_MARK, END_MARK, GPU_MARKS } gpu_mark;

typedef struct {
    bool (*allocate)(gpu *g, size_t bytes, void **buffer, failure *why);
    void (*release)(gpu *g, void *buffer);
    /* What goes up may be changed once this returns. What comes down is there after `finish`. */
    bool (*copy)(gpu *g, const gpu_copy *c, failure *why);
    /* A stage of the kernels that were last prepared, on a grid of that many warps and rows. */
    bool (*launch)(gpu *g, int stage, const gpu_launch *l, int warps, int rows, failure *why);
    bool (*mark)(gpu *g, gpu_mark m, failure *why);
    /* For what stood in the queue when it was last marked so, if it ever was. */
    bool (*await)(gpu *g, gpu_mark m, failure *why);
    bool (*finish)(gpu *g, failure *why);
    /* Of the kernels between the last two marks, by the device's own timing and as timer_now
     * counts.
     */
    bool (*times)(gpu *g, double *began, double *ended, failure *why);
} gpu_calls;

typedef enum {
    BUFFER_BLOCKS,
    BUFFER_GROUPS,
    BUFFER_TABLES,
    BUFFER_MARKS,
    BUFFER_JACOBIANS,
    BUFFER_POINTS,
    GPU_BUFFERS
} gpu_buffer_id;

struct gpu {
    backend base;
    const gpu_calls *calls;
    int width;      /* of a warp */
    int schedulers; /* the warps that it takes to give each a warp */
    bool spreads;   /* a point over several threads, while there are schedulers to spare */
    double rate[PRECISION_COUNT]; /* instructions a second, at its peak */
    size_t largest_buffer;
    struct {
        void *data;
        size_t size;
    } buffers[GPU_BUFFERS]; /* which grow on demand, and are kept between batches */
};

/* Fills in those fields of `base` that follow from the rest. */
void gpu_complete(gpu *g);

void gpu_release_buffers(gpu *g);

/* A bit for each stage that a batch of that order may launch. */
unsigned gpu_stages(const gpu *g, const kernel_order *order);

short_text gpu_kernel_name(int stage, const kernel_order *order);
