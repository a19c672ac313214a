/* What the threads of a run share: how far it is, how long the kernels were busy, and whether to
 * stop. Every function may be called from any thread, and with NULL for "nobody is watching". */
#pragma once

#include <stdbool.h>

typedef struct monitor monitor;

/* Work is counted in steps of one point. */
typedef enum {
    STEPS_EXPECTED,
    STEPS_DONE,
    STEPS_TAKEN,    /* padding and escaped orbits left out */
    SECONDS_SAVING, /* that workers have spent on results or checkpoints */
    SECONDS_BUSY,   /* during which any kernel ran */
    TALLY_COUNT
} tally_id;

monitor *monitor_create(void);
void monitor_destroy(monitor *m);

void monitor_add(monitor *m, tally_id id, double term);
double monitor_read(monitor *m, tally_id id);

/* Reads it and sets it to 0, to pass it on to another monitor. */
double monitor_drain(monitor *m, tally_id id);

void monitor_stop(monitor *m);
bool monitor_stopped(monitor *m);

/* Kernels were at work between these two moments on the clock of timer_now. */
void monitor_note_kernels(monitor *m, double from, double to);
