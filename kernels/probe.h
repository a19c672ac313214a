/* Probes sample how well the step resolves the orbit. They leave the orbit as it is, and feel no
 * noise. The host judges what they found. */
#ifndef DUFFING_KERNELS_PROBE_H
#define DUFFING_KERNELS_PROBE_H

#include "job.h"
#include "rk4.h"

/* Each of the first PROBE_SPACING windows gets a probe, since a start is often the wildest part of
 * a run. After that, one in every PROBE_SPACING does. */
enum { PROBE_SPACING = 16 };

FN unsigned scramble(unsigned n) {
    n *= 0x9e3779b9U;
    return (n ^ n >> 15) * 0x85ebca6bU >> 16;
}

/* The step to probe in [from, to), or -1. Scrambling keeps the probes from locking onto one phase
 * of the forcing. Window 0 is probed at its very start. */
FN int probe_step(long long window, int from, int to) {
    const unsigned w = (unsigned)window;
    if (window >= PROBE_SPACING && (scramble(w / PROBE_SPACING) ^ w) % PROBE_SPACING != 0)
        return -1;
    return from + (int)(scramble(w) * (unsigned)(to - from) >> 16);
}

FN void probe(const job *j, double *block, long long window, const real *c, const step_size *s,
              wave_table table, int step, const real *y) {
    const job_rows *row = &j->row;
    real error = get(block, row->error), size = get(block, row->size);
    real highest = get(block, row->stiffness_max), sum = get(block, row->stiffness_sum);
    real weights = get(block, row->probe_weight);
    real weight = splat(window < PROBE_SPACING ? 1 : PROBE_SPACING);
    real stiffness = model_stiffness(c, y) * (s->h * s->h);
    EACH (i, DIM)
        size = larger(size, magnitude(y[i]));
    put(block, row->error, larger(error, local_error(c, s, table, step, y)));
    put(block, row->size, size);
    put(block, row->stiffness_max, larger(highest, stiffness));
    put(block, row->stiffness_sum, FMA(stiffness * stiffness, stiffness * weight, sum));
    put(block, row->probe_weight, weights + weight);
}

#endif
