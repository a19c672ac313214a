/* Reduces the close of an adaptive run to its measures. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_FINISH_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_FINISH_H

#include "kernels/driver/adaptive_orbit.h"
#include "kernels/measure/records.h"

/* The share of its scale by which any variable would move in a period, at a few phases of the
 * force. One that grows from next to nothing, as near a saddle, is judged by its own size. */
FN real closing_speed(const orbit *o) {
    enum { PHASES = 5 };
    real speed = splat(0), slope[DIM];
    ROLLED
    for (int phase = 0; phase < PHASES; phase++) {
        slope_at(&o->e, FMA(o->stage.period, splat(-phase / (double)PHASES), o->stage.end), o->y,
                 slope);
        EACH (i, DIM) {
            mask grows = both(o->absolute[i] == splat(0),
                              (bits_of(slope[i]) ^ bits_of(o->y[i])) >> SIGN_SHIFT == 0);
            real size = choose(grows, magnitude(o->y[i]), size_of(o, i, o->y[i]));
            speed = larger(speed, magnitude(slope[i]) / size);
        }
    }
    return speed * o->stage.period;
}

FN void finish(const job *j, job_group group, stored *block) {
    orbit o;
    load_orbit(j, group, block, &o);
    if (!any_alive(o.y[0]))
        return;
    real size = get(block, j->row.scale), speed = closing_speed(&o);
    if (FORCES > 0) /* an orbit that sticks for a part of each period is not at rest */
        speed += choose(get(block, j->own.last_switch) > splat(j->periods - 1), splat(1), splat(0));
    EACH (i, DIM)
        size = larger(size, magnitude(o.y[i]));
    put(block, j->own.held, smaller(switches_held(&o.e), splat(1)));
    finish_samples(j, group, block, &o.e);
    finish_zeros(j, group, block, &o.e);
    real period = period_of(j, block, o.greatest, get(block, j->row.amplitude),
                            get(block, j->row.crossings), speed * size * splat(j->closing));
    if (FLOW) { /* A cycle that has stopped coming round is none. */
        mask repeats = period > splat(0);
        real last = crossing_time(j, block, repeats, splat(0));
        real lap = last - crossing_time(j, block, repeats, period);
        put(block, j->row.cycle_time, lap);
        period = choose(both(repeats, o.t - last > lap * splat(1.01)), splat(0), period);
    }
    put(block, j->row.speed, speed * size / splat(group.steps));
    put(block, j->row.period, period);
    if (!THIN && j->cycle > 0)
        put_monodromy(j, block, period);
}

#endif
