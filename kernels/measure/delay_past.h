/* What is read from the history that a delay equation's run ends with. That may be longer than the
 * closing periods, and is all of its state. */
#ifndef DUFFING_KERNELS_MEASURE_DELAY_PAST_H
#define DUFFING_KERNELS_MEASURE_DELAY_PAST_H

#include "kernels/measure/sections.h"
#include "kernels/method/history.h"

#define OFF_THE_SAMPLES 0.381966 /* of their spacing: no oscillation fits both */
#define FLAT 1e-6                /* of a variable's size */

/* That many sample spacings after the oldest moment. */
LONG_FN void recall_sample(const outlook *o, const real *c, real place, int variable, real *out) {
    const real last = splat(o->j->past.samples - 1), after = o->longest * ((place - last) / last);
    reach r;
    find_reach(o, after, &r);
    const moment_back m = look_back(o, &r, after);
    *out = recall(o, &m, 0, variable);
    mend_early(o, c, &m, variable, -1, out);
}

/* Over the longest delay, oldest first, for a later run to go on from. */
FN void sample_past(const outlook *o, const real *c) {
    const job *j = o->j;
    real blur = splat(0);
    EACH_LINE (i, DIM) {
        real value, sum = splat(0), squares = splat(0), misses = splat(0);
        for (int sample = 0; sample < j->past.samples; sample++) {
            recall_sample(o, c, splat(sample), i, &value);
            put(o->block, j->past.left + sample * DIM + i, value);
        }
        for (int sample = 0; sample < j->past.samples - 1; sample++) {
            const real place = splat(sample + OFF_THE_SAMPLES);
            recall_sample(o, c, place, i, &value);
            const real miss = value - between_samples(o, j->past.left + i, place);
            value -= get(o->block, j->past.left + i);
            sum += value, squares = FMA(value, value, squares), misses = FMA(miss, miss, misses);
        }
        const real count = splat(j->past.samples - 1);
        const real flat = get(o->block, j->row.greatest + i) * splat(FLAT);
        const real variation = FMA(flat * flat, count, squares - sum * sum / count);
        blur = larger(blur, choose(variation > splat(0), SQRT(misses / variation), splat(0)));
    }
    put(o->block, j->past.blur, blur);
}

FN mask is_remembered(const outlook *o, real age) {
    return both(age * o->h <= o->longest, age <= splat((double)o->step));
}

/* Widens the amplitude and the speed to it. */
FN void survey_past(const outlook *o) {
    const job *j = o->j;
    real speed = get(o->block, j->row.speed), amplitude = get(o->block, j->row.amplitude);
    for (int age = 0; age < j->past.length; age++) {
        const stored *entry = entry_at(j, o->block, o->step - age);
        const mask within = is_remembered(o, splat(age));
        amplitude = choose(within, larger(amplitude, magnitude(get(entry, 0))), amplitude);
        EACH (i, DIM)
            speed = choose(within, larger(speed, magnitude(get(entry, 2 * i + 1)) * o->h), speed);
    }
    put(o->block, j->row.speed, speed), put(o->block, j->row.amplitude, amplitude);
}

/* Whether it is not what it was that many steps before. */
FN mask past_differs(const outlook *o, real lag) {
    const job *j = o->j;
    mask differs = no_lanes();
    for (int age = 0; age < j->past.length; age++) {
        const mask within = both(lag > splat(0), is_remembered(o, splat(age) + lag));
        real place = splat((double)((o->step - age) & (j->past.length - 1))) - lag;
        place = choose(place < splat(0), place + splat(j->past.length), place);
        for (int i = 0; i < DIM && any_lane(within); i++) {
            real gap = get(entry_at(j, o->block, o->step - age), 2 * i) -
                       get_each(o->block, within,
                                FMA(place, splat(ENTRY_ROWS), splat(j->past.ring + 2 * i)));
            if (HAS_ANGLES && j->angles >> i & 1)
                gap = less_turns(gap, turns_in(gap));
            const real size =
                larger(get(o->block, j->row.greatest + i), get(o->block, j->row.scale));
            differs =
                either(differs, both(within, magnitude(gap) > size * splat(LOOSEST_RECURRENCE)));
        }
    }
    return differs;
}

#endif
