#include "base/timer.h"

static double read_clock(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double timer_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double timer_thread(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

struct timespec timer_deadline(double seconds) {
    enum { NANOSECONDS = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)(seconds * NANOSECONDS);
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    return until;
}
