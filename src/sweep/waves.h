/* The tables that stand in for the force, one set for each number of steps. See kernels/job.h. */
#ifndef DUFFING_SWEEP_WAVES_H
#define DUFFING_SWEEP_WAVES_H

#include <stddef.h>

#include "kernels/job.h"

enum { MAX_TABLES = 32 }; /* more than the ladder has rungs */
enum { MAX_WAVES = 7 };

/* Of the phase p, which rises from 0 to 1 over a period. */
typedef struct {
    enum { WAVE_OF_SINE, WAVE_OF_COSINE, WAVE_OF_PHASE } shape;
    double harmonic; /* as in sin(2 pi harmonic p) */
} wave;

/* Set the first four fields, and zero the rest. */
typedef struct {
    const wave *waves;
    int wave_count;
    int method, precision;
    void *entries;
    size_t bytes;
    job_group known[MAX_TABLES];
    int known_count;
} wave_tables;

/* Where the tables for `steps` start, which are made on first use. -1 if there is no room. */
int waves_find(wave_tables *w, int steps);
void waves_free(wave_tables *w);

#endif
