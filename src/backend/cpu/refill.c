#include "backend/cpu/refill.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LANES = 8, SLICE_WINDOWS = 2, SLICES_A_REPORT = 64 };

/* Lanes that go in step share the rare branches. So none is refilled while the others have all
 * done this share of their parts. */
#define NEARLY_DONE 0.9

typedef struct {
    double *home; /* the point's entry in row 0 of the batch's blocks; NULL if there is none */
    long long window;
    double reported; /* progress */
} lane_work;

typedef struct {
    const batch *batch;
    atomic_size_t *next; /* of the batch's lanes */
    double *block;
    lane_work lanes[MOST_LANES];
    double unreported; /* progress, in whole parts of a point */
} vector_work;

static void copy_lane(const batch *b, double *to, const double *from) {
    const size_t stride = (size_t)b->group_size, end = stride * (size_t)b->job.row.count;
    for (size_t place = 0; place < end; place += stride)
        to[place] = from[place];
}

static double *progress_of(const batch *b, double *lane) {
    return lane + (size_t)b->job.own.progress * (size_t)b->group_size;
}

/* Returns whether any lane is at work. */
static bool fill_idle_lanes(vector_work *v) {
    const batch *b = v->batch;
    const size_t width = (size_t)b->group_size, end = width * (size_t)b->group_count;
    size_t idle = 0;
    bool far_to_go = false;
    for (size_t k = 0; k < width; k++) {
        idle += !v->lanes[k].home;
        far_to_go = far_to_go || (v->lanes[k].home && v->lanes[k].reported < NEARLY_DONE);
    }
    if (idle == 0 || (idle < width && !far_to_go))
        return true;
    size_t next = atomic_fetch_add(v->next, idle);
    const bool at_work = idle < width || next < end;
    for (size_t k = 0; k < width && next < end; k++) {
        if (v->lanes[k].home)
            continue;
        double *home =
            (double *)b->job.data + next / width * width * (size_t)b->job.row.count + next % width;
        v->lanes[k] = (lane_work){home, b->from, batch_part_progress(b, *progress_of(b, home))};
        copy_lane(b, v->block + k, home);
        next++;
    }
    return at_work;
}

/* No lane is to pass the end of the interval. */
static int slice_windows(const vector_work *v) {
    const batch *b = v->batch;
    long long windows =
        b->slice_limit > 0 && b->slice_limit < SLICE_WINDOWS ? b->slice_limit : SLICE_WINDOWS;
    for (const lane_work *l = v->lanes; l < v->lanes + b->group_size; l++)
        if (l->home && b->until - l->window < windows)
            windows = b->until - l->window;
    return (int)windows;
}

static void return_ended_lanes(vector_work *v, int windows) {
    const batch *b = v->batch;
    for (int k = 0; k < b->group_size; k++) {
        lane_work *l = &v->lanes[k];
        double *progress = progress_of(b, v->block + k);
        if (!l->home)
            continue;
        const double done = batch_part_progress(b, *progress);
        v->unreported += done - l->reported;
        l->reported = done, l->window += windows;
        if (done < 1 && l->window < b->until)
            continue;
        copy_lane(b, l->home, v->block + k);
        l->home = NULL, *progress = 1;
    }
}

static void report(vector_work *v, monitor *m) {
    const batch *b = v->batch;
    monitor_add(m, STEPS_DONE, v->unreported * b->steps / b->group_count / b->group_size);
    v->unreported = 0;
}

static void run_vector(const cpu_kernels *kernels, vector_work *v, monitor *m) {
    job own = v->batch->job;
    own.data = v->block;
    for (int k = 0; k < v->batch->group_size; k++)
        *progress_of(v->batch, v->block + k) = 1;
    for (size_t turn = 1; !monitor_stopped(m) && fill_idle_lanes(v); turn++) {
        const job_slice slice = {.count = slice_windows(v)};
        kernels->run_slice(&own, 0, false, &slice);
        return_ended_lanes(v, slice.count);
        if (turn % SLICES_A_REPORT == 0)
            report(v, m);
    }
    report(v, m);
}

bool refill_run(const cpu_kernels *kernels, const batch *b, int threads, monitor *m, failure *why) {
    const size_t cells = (size_t)b->job.row.count * MOST_LANES;
    const size_t bytes = cells * (size_t)threads * sizeof(double);
    double *blocks = aligned_alloc(64, bytes);
    if (!blocks)
        return NO_MEMORY(why);
    memset(blocks, 0, bytes);
    atomic_size_t next = 0;
    const double began = timer_now();
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (int g = 0; g < (batch_starts(b) ? b->group_count : 0); g++)
            kernels->start(&b->job, g);
        vector_work v = {
            .batch = b, .next = &next, .block = blocks + cells * (size_t)omp_get_thread_num()};
        run_vector(kernels, &v, m);
    }
    /* A group cannot be finished twice, and a resumed run may deal the points out afresh. So all
     * groups are finished together. */
    const int ended = !monitor_stopped(m) && batch_ends(b) ? b->group_count : 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int g = 0; g < ended; g++)
        kernels->finish(&b->job, g);
    monitor_note_kernels(m, began, timer_now());
    free(blocks);
    return !monitor_stopped(m) || INTERRUPTED(why);
}
