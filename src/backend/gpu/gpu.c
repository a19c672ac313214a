#include "backend/gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/gpu/transfer.h"

/* A display's watchdog kills long kernels, and Ctrl-C has to wait for those under way. */
#define SLICE_SECONDS 0.03
#define WORTH_REGROUPING 0.95 /* of the warps, at most, are then left */

unsigned gpu_stages(const gpu *g, const kernel_order *order) {
    const bool passes = order_passes_jacobians(order),
               pairs = order->features == WITH_TWIN && !order->adaptive && !order->driver;
    const bool must_spread = passes && order->dimension > LARGEST_DIM_IN_ONE_THREAD;
    const bool may_spread = must_spread || (g->spreads && (passes || pairs));
    return 1U << START_STAGE | (unsigned)!must_spread << INTEGRATE_STAGE |
           (unsigned)may_spread << SPREAD_STAGE | (unsigned)passes << PROPAGATE_STAGE |
           1U << FINISH_STAGE;
}

short_text gpu_kernel_name(int stage, const kernel_order *order) {
    static const char *const names[GPU_STAGES] = {"start_kernel", "integrate_", "spread_",
                                                  "propagate_kernel", "finish_kernel"};
    const bool numbered = stage == INTEGRATE_STAGE || stage == SPREAD_STAGE;
    short_text name;
    snprintf(name.text, sizeof name.text, "%s%.*s", names[stage], numbered,
             &"01234567"[order->features]);
    return name;
}

static int slice_windows(const gpu *g, const batch *b, const gpu_launch *l) {
    /* A chip that is not full takes as long as one with a warp on each of its schedulers. */
    const double lanes = fmax(l->groups, g->schedulers) * g->width;
    double windows =
        SLICE_SECONDS * g->rate[b->kernels.precision] / (lanes * b->job.window * b->instructions);
    if (order_passes_jacobians(&b->kernels))
        windows = fmin(windows, (double)g->buffers[BUFFER_JACOBIANS].size /
                                    transfer_window_bytes(b, l->groups));
    if (b->slice_limit > 0)
        windows = fmin(windows, b->slice_limit);
    return (int)fmin(fmax(windows, 1), (double)(b->until - l->slice.first));
}

static bool launch(gpu *g, int stage, const gpu_launch *l, failure *why) {
    return g->calls->launch(g, stage, l, l->groups, 1, why);
}

static bool launch_slice(gpu *g, const batch *b, const gpu_launch *l, failure *why) {
    const int rows = 1 + b->kernels.dimension, spare = g->spreads ? g->schedulers : 0;
    if (l->j.features == WITH_TWIN && b->pairs && 2 * l->groups <= spare)
        return g->calls->launch(g, SPREAD_STAGE, l, 2 * l->groups, 1, why);
    if (!order_passes_jacobians(&b->kernels))
        return launch(g, INTEGRATE_STAGE, l, why);
    const bool spread =
        b->kernels.dimension > LARGEST_DIM_IN_ONE_THREAD || rows * l->groups <= spare;
    return (spread ? g->calls->launch(g, SPREAD_STAGE, l, l->groups, rows, why)
                   : launch(g, INTEGRATE_STAGE, l, why)) &&
           launch(g, PROPAGATE_STAGE, l, why);
}

/* The longest groups come first, so those still at work are always the leading ones. Returns the
 * windows that those which have ended were short of the slices so far. */
static double retire_groups(const batch *b, gpu_launch *l) {
    double idle = 0;
    for (; l->groups > 0; l->groups--) {
        const long long left =
            batch_windows(b, b->job.groups[l->groups - 1].steps) - l->slice.first;
        if (left > 0)
            break;
        idle -= (double)left;
    }
    return idle;
}

/* Every group moves on by the same number of windows in a launch. The host stays one slice ahead of
 * the device. */
static bool run_slices(gpu *g, const batch *b, gpu_launch l, monitor *m, failure *why) {
    const double worth = batch_window_worth(b);
    double under_way = 0;
    l.slice.first = b->from;
    retire_groups(b, &l);
    for (bool odd = false; l.groups > 0 && l.slice.first < b->until; odd = !odd) {
        l.slice.count = slice_windows(g, b, &l);
        l.slice.stride = (long)l.groups * g->width;
        if (!launch_slice(g, b, &l, why) ||
            !g->calls->mark(g, odd ? ODD_SLICE_MARK : EVEN_SLICE_MARK, why) ||
            !g->calls->await(g, odd ? EVEN_SLICE_MARK : ODD_SLICE_MARK, why))
            return false;
        monitor_add(m, STEPS_DONE, under_way * worth);
        if (monitor_stopped(m))
            return INTERRUPTED(why);
        l.slice.first += l.slice.count;
        under_way = (double)l.groups * l.slice.count;
        under_way -= retire_groups(b, &l);
    }
    monitor_add(m, STEPS_DONE, under_way * worth);
    return true;
}

static bool list_points(gpu *g, const int *points, gpu_launch *l, failure *why) {
    const size_t bytes = (size_t)l->groups * (size_t)g->width * sizeof *points;
    const bool ok = transfer_list(g, BUFFER_POINTS, points, bytes, why);
    l->slice.points = g->buffers[BUFFER_POINTS].data;
    return ok;
}

/* Gathers the points that are still running into the leading warps, if that frees enough of them
 * to be worth its scattered loads. Points that have ended fill the last one up. */
static bool regroup(gpu *g, const batch *b, int *points, gpu_launch *l, failure *why) {
    const int lanes = l->groups * g->width;
    int running = 0;
    for (int k = 0; k < lanes; k++)
        running += batch_lane_progress(b, (size_t)points[k]) < 1;
    const int groups = (running + g->width - 1) / g->width;
    if (groups == 0 || groups > l->groups * WORTH_REGROUPING)
        return true;
    for (int k = 0, next = 0; k < lanes; k++) {
        const int point = points[k];
        if (batch_lane_progress(b, (size_t)point) < 1)
            points[k] = points[next], points[next++] = point;
    }
    l->groups = groups;
    return list_points(g, points, l, why);
}

/* After each slice the host fetches the points' progress, until all have ended. */
static bool run_listed_points(gpu *g, const batch *b, int *points, gpu_launch l, monitor *m,
                              failure *why) {
    const int all = b->group_count;
    double done = batch_starts(b) ? 0 : batch_progress(b);
    l.slice.first = b->from;
    if (!list_points(g, points, &l, why) || (!batch_starts(b) && !regroup(g, b, points, &l, why)))
        return false;
    do {
        l.slice.count = slice_windows(g, b, &l);
        if (!launch(g, INTEGRATE_STAGE, &l, why) ||
            !transfer_row_down(g, b, b->job.own.progress, why) || !regroup(g, b, points, &l, why))
            return false;
        const double before = done;
        done = batch_progress(b);
        monitor_add(m, STEPS_DONE, (done - before) * b->steps / all);
        l.slice.first += l.slice.count;
    } while (done < all && l.slice.first < b->until && !monitor_stopped(m));
    return !monitor_stopped(m) || INTERRUPTED(why);
}

static bool run_adaptive_slices(gpu *g, const batch *b, gpu_launch l, monitor *m, failure *why) {
    const int lanes = l.groups * g->width;
    int *points = allocated(calloc((size_t)lanes, sizeof *points), why);
    for (int k = 0; points && k < lanes; k++)
        points[k] = k;
    const bool ok = points && run_listed_points(g, b, points, l, m, why);
    free(points);
    return ok;
}

static bool run_stages(gpu *g, const batch *b, const gpu_launch *l, monitor *m, failure *why) {
    return (!batch_starts(b) || launch(g, START_STAGE, l, why)) &&
           (b->kernels.adaptive ? run_adaptive_slices : run_slices)(g, b, *l, m, why) &&
           (!batch_ends(b) || launch(g, FINISH_STAGE, l, why));
}

static bool run(backend *self, const batch *b, monitor *m, failure *why) {
    gpu *g = (gpu *)self;
    gpu_launch l = {.j = b->job, .groups = b->group_count};
    double began = 0, ended = 0;
    if (!self->prepare(self, &b->kernels, why) || !transfer_up(g, b, &l, why))
        return false;
    if (!g->calls->mark(g, BEGIN_MARK, why) || !run_stages(g, b, &l, m, why) ||
        !g->calls->mark(g, END_MARK, why) || !g->calls->await(g, END_MARK, why) ||
        !g->calls->times(g, &began, &ended, why))
        return false;
    monitor_note_kernels(m, began, ended);
    return transfer_down(g, b, why);
}

void gpu_complete(gpu *g) {
    backend *base = &g->base;
    base->group_size[PRECISION_DOUBLE] = base->group_size[PRECISION_SINGLE] = g->width;
    base->round = (size_t)g->schedulers * (size_t)g->width;
    base->good_tile = 12 * base->round;
    base->run = run;
}
