/* The tables of sin and cos that stand in for the force, one pair for each number of steps. */
#ifndef DUFFING_SWEEP_WAVES_H
#define DUFFING_SWEEP_WAVES_H

#include <stddef.h>

#include "kernels/job.h"

enum { MAX_TABLES = 32 }; /* more than the ladder has rungs */

/* Starts out all zero. */
typedef struct {
    wave_entry *entries;
    size_t entry_count;
    job_group known[MAX_TABLES];
    int known_count;
} wave_tables;

/* Where the table for `steps` starts, which is made on first use. -1 if there is no room. */
int waves_find(wave_tables *w, int steps);
void waves_free(wave_tables *w);

#endif
