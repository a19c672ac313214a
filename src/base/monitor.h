/* What the threads of a run share: how far it is, how long the kernels were busy, and whether to
 * stop. Every function may be called from any thread, and with NULL for "nobody is watching". */
#ifndef DUFFING_BASE_MONITOR_H
#define DUFFING_BASE_MONITOR_H

#include <stdbool.h>

typedef struct monitor monitor;

monitor *monitor_create(void);
void monitor_destroy(monitor *m);

/* Work is counted in steps of one point. */
void monitor_expect(monitor *m, double steps);
void monitor_advance(monitor *m, double steps);
double monitor_share(monitor *m);

/* Takes out what has been expected and done so far, to pass it on to another monitor. */
void monitor_drain(monitor *m, double *expected, double *done);

void monitor_stop(monitor *m);
bool monitor_stopped(monitor *m);

/* Kernels were at work between these two moments on the clock of timer_now. */
void monitor_note_kernels(monitor *m, double from, double to);

/* They took this many steps, padding and escaped orbits left out. */
void monitor_note_steps(monitor *m, double steps);
double monitor_kernel_steps(monitor *m);

/* The time during which any kernel ran: kernels that overlapped are not counted twice. */
double monitor_kernel_seconds(monitor *m);

/* A worker has spent this long on results or checkpoints for the file. */
void monitor_note_saving(monitor *m, double seconds);
double monitor_saving_seconds(monitor *m);

#endif
