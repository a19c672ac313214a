/* Where a group stands in its run. Time is counted in whole windows and periods. */
#ifndef DUFFING_KERNELS_MEASURE_CLOCK_H
#define DUFFING_KERNELS_MEASURE_CLOCK_H

#include "kernels/job.h"
#include "kernels/target/target.h"

typedef struct {
    int windows;     /* in a period */
    unsigned first;  /* the slice's first, counted from the start of the run */
    int count;       /* of the slice's windows that lie within the part */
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
    const long left = (long)(j->end - j->begin) * clock.windows - slice->first;
    clock.count = left < slice->count ? (int)left : slice->count;
    clock.first = (unsigned)((long)j->begin * clock.windows + slice->first);
    clock.period = j->begin + (int)(slice->first / clock.windows);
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
    return any_in_group(is_finite(x));
}

#endif
