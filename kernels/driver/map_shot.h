/* A map's shots, as own.h wants them: see kernels/shot.h. A step is an iteration. */
#ifndef DUFFING_KERNELS_DRIVER_MAP_SHOT_H
#define DUFFING_KERNELS_DRIVER_MAP_SHOT_H

#include "kernels/math/matmul.h"
#include "kernels/method/iteration.h"
#include "kernels/shot.h"

enum { INTERLEAVED = 1 };

FN void keep_iterate(const shot_job *s, stored *block, mask where, int n, const real *y) {
    const job *j = &s->job;
    const int crossing = j->row.ring + n % j->sections * (KEPT_STATE + DIM) + KEPT_STATE;
    const int entry = s->log + n * (LOG_STATE + DIM);
    real growth = splat(0);
    EACH (i, DIM) {
        put_where(block, where, j->row.state + i, y[i]);
        put_where(block, where, crossing + i, y[i]);
        put_where(block, where, s->least + i, smaller(get(block, s->least + i), y[i]));
        put_where(block, where, s->most + i, larger(get(block, s->most + i), y[i]));
    }
    put_where(block, where, j->row.amplitude,
              larger(get(block, j->row.amplitude), magnitude(y[0])));
    put_where(block, where, j->row.crossings, splat(n + 1));
    if (n >= s->log_room)
        return;
    EACH_LINE (e, DIM * DIM)
        growth = larger(growth, magnitude(get(block, j->own.lap + e)) *
                                    get(block, j->row.greatest + e % DIM) /
                                    get(block, j->row.greatest + e / DIM));
    put(block, entry + LOG_POSITION, splat(n + 1)), put(block, entry + LOG_GROWTH, growth);
    put(block, entry + LOG_LEAP, splat(0)), put(block, entry + LOG_SWELLING, splat(0));
    put_rows(block, entry + LOG_STATE, DIM, y);
}

FN void integrate(const job *j, int group, stored *block, int count, const job_slice *slice) {
    const shot_job *s = (const shot_job *)j;
    real c[AT_LEAST_ONE(COEFFICIENTS)], y[DIM], jacobian[DIM * DIM];
    const real until = nearest_whole(get(block, s->until));
    input_set inputs;
    (void)group, (void)count, (void)slice;
    get_rows(block, j->row.coefficients, COEFFICIENTS, c);
    get_rows(block, j->row.state, DIM, y);
    put_rows(block, s->least, DIM, y), put_rows(block, s->most, DIM, y);
    set_identity(DIM, jacobian);
    take_inputs(j, c, splat_word(0), 0, inputs);
    mask running = until > splat(0);
    for (int n = 0; n < s->most_attempts && n < s->most_crossings && any_lane(running); n++) {
        mask within = running;
        if (s->differentiates)
            map_columns(c, inputs, y, DIM, jacobian);
        EACH_LINE (e, s->differentiates ? DIM * DIM : 0)
            put_where(block, running, j->own.lap + e, jacobian[e]);
        model_rates(c, inputs, y, y);
        wrap_angles(j, y, 0, y);
        EACH (i, DIM)
            within = both(within,
                          both(is_finite(y[i]), magnitude(y[i]) <= get(block, j->row.greatest + i) *
                                                                       splat(s->escape)));
        put_where(block, unless(running, within), j->own.fault, splat(FAULT_ESCAPED));
        keep_iterate(s, block, running, n, y);
        running = both(within, splat(n + 1) < until);
    }
    const real taken = get(block, j->row.crossings);
    put(block, j->own.attempts, taken), put(block, j->own.accepted, taken);
    put(block, j->own.reached, taken);
}

#define start(j, group, block) ((void)(j), (void)(group))
#define finish start

#endif
