/* Probes sample how well the step resolves the orbit. They leave the orbit as it is, and feel no
 * noise. The host judges what they found. */
#ifndef DUFFING_KERNELS_MEASURE_PROBE_H
#define DUFFING_KERNELS_MEASURE_PROBE_H

#include "kernels/job.h"
#include "kernels/method/forces.h"

/* Each of the first windows gets a probe, since a start is often the wildest part of a run. After
 * that, one in every PROBE_SPACING does. */
enum { FIRST_PROBES = 8, PROBE_SPACING = 32, PROBE_ALIGNMENT = 16 };

FN unsigned scramble(unsigned n) {
    n *= 0x9e3779b9U;
    return (n ^ n >> 15) * 0x85ebca6bU >> 16;
}

/* How many windows pass before the next that is probed, from `window` on. Scrambling keeps the
 * probes from locking onto one phase of the forcing. */
FN int windows_to_probe(unsigned window) {
    const unsigned run = window / PROBE_SPACING, place = window % PROBE_SPACING;
    const unsigned chosen = scramble(run) % PROBE_SPACING;
    if (window < FIRST_PROBES)
        return 0;
    return (int)((chosen >= place
                      ? chosen
                      : PROBE_SPACING +
                            scramble((window + PROBE_SPACING) / PROBE_SPACING) % PROBE_SPACING) -
                 place);
}

/* The step to probe in [from, to). The alignment leaves the inner loop its unrolled stretches.
 * Window 0 is probed at its very start. */
FN int probe_step(unsigned window, int from, int to) {
    const unsigned alignment = (to - from) % (2 * PROBE_ALIGNMENT) == 0 ? PROBE_ALIGNMENT : 1;
    return from + (int)(scramble(window) * (unsigned)(to - from) >> 16 & -alignment);
}

/* The largest error that `step` would make from y, by step doubling: two steps of h err by 2 e,
 * and one of 2 h by 2^(ORDER + 1) e. `f` holds the force at its start. */
FN real local_error(const job *j, job_group group, const real *c, const step_size *s, int step,
                    step_forces f, const real *y) {
    real fine[DIM], coarse[DIM], stages[STAGES][DIM], error = splat(0);
    step_forces doubled = f;
    const step_size twice = make_step(c, s->h * splat(2));
    enter_method(s, y, fine);
    enter_method(&twice, y, coarse);
    next_forces(c, table_of(j, group, 1), step, &doubled);
    method_step(ORBIT, c, &twice, doubled.at, stages, coarse);
    EACH (k, 2) {
        next_forces(c, table_of(j, group, 0), step + k, &f);
        method_step(ORBIT, c, s, f.at, stages, fine);
    }
    leave_method(s, fine, fine);
    leave_method(&twice, coarse, coarse);
    EACH (i, DIM)
        error = larger(error, magnitude(coarse[i] - fine[i]));
    return error * splat(1.0 / ((2 << ORDER) - 2));
}

FN void probe(const job *j, job_group group, stored *block, unsigned window, const real *c,
              const step_size *s, int step, const real *held) {
    const job_rows *row = &j->row;
    real y[DIM];
    leave_method(s, held, y);
    real error = get(block, row->error), size = get(block, row->size);
    real highest = get(block, row->stiffness_max), cubes = get(block, row->stiffness_sum);
    real traces = get(block, row->trace_sum), weights = get(block, row->probe_weight);
    real weight = splat(window < FIRST_PROBES ? 1 : PROBE_SPACING), stiffness, trace;
    step_forces f = {{{splat(0)}}};
    first_forces(c, table_of(j, group, 0), step, &f);
    model_gauge(c, f.at[NODES], y, &stiffness, &trace);
    stiffness *= s->h * s->h;
    error = larger(error, local_error(j, group, c, s, step, f, y));
    EACH (i, DIM)
        size = larger(size, magnitude(y[i]));
    sync_group(); /* two lanes may share a point, and both must have read before either writes */
    put(block, row->error, error);
    put(block, row->size, size);
    put(block, row->stiffness_max, larger(highest, stiffness));
    put(block, row->stiffness_sum, FMA(stiffness * stiffness, stiffness * weight, cubes));
    put(block, row->trace_sum, FMA(trace, weight, traces));
    put(block, row->probe_weight, weights + weight);
}

#endif
