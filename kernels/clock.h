/* Where a group stands in its run. Time is counted in whole windows and periods. */
#ifndef DUFFING_KERNELS_CLOCK_H
#define DUFFING_KERNELS_CLOCK_H

#include "job.h"
#include "lanes.h"

typedef struct {
    int windows;     /* in a period */
    int count;       /* of the slice's windows that lie within the run */
    int period;      /* periods completed */
    int window;      /* windows completed since */
    int mark;        /* the next one */
    int mark_period; /* when it is due */
} run_clock;

FN void aim_at_mark(const job *j, run_clock *clock) {
    while (clock->mark < j->mark_count && j->marks[clock->mark] <= clock->period)
        clock->mark++;
    clock->mark_period = clock->mark < j->mark_count ? j->marks[clock->mark] : -1;
}

FN run_clock clock_at(const job *j, int steps, const job_slice *slice) {
    run_clock clock;
    clock.windows = (steps + j->window - 1) / j->window;
    const long long left = (long long)j->periods * clock.windows - slice->first;
    clock.count = left < slice->count ? (int)left : slice->count;
    clock.period = (int)(slice->first / clock.windows);
    clock.window = (int)(slice->first % clock.windows);
    clock.mark = 0;
    aim_at_mark(j, &clock);
    return clock;
}

/* Counts a window, and tells whether it ended a period. */
FN int clock_tick(run_clock *clock) {
    if (++clock->window < clock->windows)
        return 0;
    clock->window = 0, clock->period++;
    return 1;
}

/* An orbit that has overflowed stays NaN, and a group of nothing else needs no more work. */
FN int any_alive(real x) {
#if defined(__CUDACC__)
    return __any_sync(~0U, is_finite(x));
#else
    return any_lane(is_finite(x));
#endif
}

#endif
