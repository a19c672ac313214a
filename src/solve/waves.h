/* The tables that stand in for the force, one set for each number of steps. See kernels/job.h. */
#pragma once

#include "solve/spec.h"

enum { MAX_TABLES = 32 }; /* more than there are automatic step counts */
/* Set the first four fields, and zero the rest. */
typedef struct {
    const wave *waves;
    int wave_count;
    const method *method;
    int precision;
    void *entries;
    size_t bytes;
    job_group known[MAX_TABLES];
    int known_count;
} wave_tables;

/* Where the tables for `steps` start, which are made on first use. -1 if there is no room. */
int waves_find(wave_tables *w, int steps);
void waves_free(wave_tables *w);
