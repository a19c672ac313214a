/* Clocks, in seconds. */
#pragma once

#include <time.h>

/* Since some fixed moment. */
double timer_now(void);

/* The processor time that this thread has used. */
double timer_thread(void);

/* For pthread's timed waits: that long from now. */
struct timespec timer_deadline(double seconds);
