/* Samples, crossings and the peak under adaptive steps. All of them fall within steps. The run only
 * keeps the start of such a step, and at its end a part of the step is taken again. */
#ifndef DUFFING_KERNELS_MEASURE_RECORDS_H
#define DUFFING_KERNELS_MEASURE_RECORDS_H

#include "kernels/math/cubic.h"
#include "kernels/measure/sections.h"
#include "kernels/method/control.h"

enum { KEPT_ROWS = KEPT_STATE + DIM, SEARCH_ROUNDS = 40 };

RARE_FN void keep_step(stored *block, mask where, real row, const equation *e, const departure *d) {
    put_each(block, where, row + splat(KEPT_SIDES), pack_sides(e));
    put_each(block, where, row + splat(KEPT_TIME), d->t);
    put_each(block, where, row + splat(KEPT_LENGTH), d->h);
    EACH (i, DIM)
        put_each(block, where, row + splat(KEPT_STATE + i), d->y[i]);
}

FN real sample_position(const job *j, real index) {
    return splat(j->periods - j->trajectory) + (index + splat(1)) / splat(j->samples);
}

FN void record_samples(const job *j, stored *block, mask where, const stage *s, const equation *e,
                       const departure *d, real t) {
    for (;;) {
        real index = get(block, j->own.next_sample);
        mask due = both(where, (sample_position(j, index) - s->first) * s->period <= t);
        if (!any_lane(due = both(due, index < splat((double)j->trajectory * j->samples))))
            return;
        real row = FMA(index, splat(SAMPLE_ROWS), splat(j->own.sample_times));
        put_each(block, due, row + splat(KEPT_TIME), d->t);
        put_each(block, due, row + splat(KEPT_SIDES), pack_sides(e));
        EACH (i, DIM)
            put_each(block, due, FMA(index, splat(DIM), splat(j->row.trajectory + i)), d->y[i]);
        put_where(block, due, j->own.next_sample, index + splat(1));
    }
}

/* Among the steps in which x turns, the cubic through their ends picks the highest. The
 * amplitude's own row holds the largest |x| at any step's end. */
FN void record_peak(const job *j, stored *block, mask where, const stage *s, const equation *e,
                    const departure *d, real x, real v) {
    real highest = get(block, j->row.amplitude);
    put_where(block, where, j->row.amplitude,
              larger(highest, larger(magnitude(x), magnitude(d->y[0]))));
    mask dips = both(splat(0) > d->slope[0], v > splat(0));
    mask crests = both(d->slope[0] > splat(0), splat(0) > v);
    mask turned = both(where, either(dips, crests));
    if (!any_lane(turned))
        return;
    real height = magnitude(cubic_at_turn(d->h, d->y[0], d->slope[0], x, v));
    mask higher = both(turned, height > get(block, j->own.peak_stage + PEAK_HEIGHT));
    put_where(block, higher, j->own.peak_stage, s->first);
    put_where(block, higher, j->own.peak_stage + PEAK_HEIGHT, height);
    keep_step(block, higher, splat(j->own.peak_stage + PEAK_STEP), e, d);
}

FN real section_at(const equation *e, real t, const real *y) {
    force_set force;
    force_at(e, t, force);
    return model_section(e->c, force, y);
}

/* The first row in the ring of the crossing with that number. */
FN real row_of_crossing(const job *j, real number) {
    real laps = nearest_whole((number + splat(0.5)) / splat(j->sections) - splat(0.5));
    return FMA(FMA(-laps, splat(j->sections), number), splat(KEPT_ROWS), splat(j->row.ring));
}

/* The section's function goes from `before` to `after` in the step, or in a jump if that has no
 * length. */
FN void record_crossing(const job *j, stored *block, mask where, const stage *s, const equation *e,
                        const departure *d, real before, real after) {
    mask crossed = both(both(where, s->first >= splat(j->transient)), crosses(before, after));
    if (!any_lane(crossed))
        return;
    mask late = position_in(s, d->t) >= splat(j->periods - j->closing);
    real count = get(block, j->row.crossings);
    keep_step(block, crossed, row_of_crossing(j, count), e, d);
    put_where(block, crossed, j->row.crossings, count + splat(1));
    put_where(block, both(crossed, late), j->row.late_crossings,
              get(block, j->row.late_crossings) + splat(1));
}

/* The state at `part` after the departure, whose slope and sizes are yet to be set. */
RARE_FN void retake(const equation *e, departure d, real part, real *y) {
    method_notes notes = {0};
    arrival to;
    d.h = part;
    slope_at(e, d.t, d.y, d.slope);
    EACH (i, DIM)
        d.size[i] = magnitude(d.y[i]) + magnitude(d.slope[i] * part) + splat(TINY);
    method_step(e, &d, &notes, &to);
    EACH (i, DIM)
        y[i] = choose(part > splat(0), to.y[i], d.y[i]);
}

/* Where the section's function passes through 0 within a kept step, or for a `peak` the slope of x.
 * This is regula falsi, with the Illinois rule, to that share of the step. Returns the time. */
FN real find_zero(equation *e, const stored *block, mask where, real row, int peak,
                  double precision, real *y) {
    departure d;
    d.t = get_each(block, where, row + splat(KEPT_TIME));
    EACH (i, DIM)
        y[i] = d.y[i] = get_each(block, where, row + splat(KEPT_STATE + i));
    unpack_sides(get_each(block, where, row + splat(KEPT_SIDES)), e);
    real length = get_each(block, where, row + splat(KEPT_LENGTH));
    real part = splat(0), found = part, last = part, kept = part, last_value = part,
         kept_value = part;
    ROLLED
    for (int round = 0; round < SEARCH_ROUNDS && any_lane(where); round++) {
        real at[DIM], slope[DIM];
        EACH (i, DIM)
            at[i] = d.y[i];
        if (round > 0)
            retake(e, d, part, at);
        slope_at(e, d.t + part, at, slope);
        real value = peak ? slope[0] : section_at(e, d.t + part, at);
        EACH (i, DIM)
            y[i] = choose(where, at[i], y[i]);
        found = choose(where, part, found);
        mask stays = (bits_of(value) ^ bits_of(last_value)) >> SIGN_SHIFT == 0;
        kept = round < 2 ? last : choose(stays, kept, last);
        kept_value = round < 2 ? last_value : choose(stays, kept_value * splat(0.5), last_value);
        last = part, last_value = value;
        part = round == 0 ? length : part - value * (part - kept) / (value - kept_value);
        part = smaller(length, larger(splat(0), part));
        where = both(where, magnitude(part - last) > length * splat(precision));
    }
    return d.t + found;
}

FN void finish_samples(const job *j, job_group group, stored *block, equation *e) {
    for (int k = 0; k < j->trajectory * j->samples; k++) {
        const int period = j->periods - j->trajectory + k / j->samples;
        const int first = !FLOW ? period : period < j->transient ? 0 : j->transient;
        const stage s = enter_stage(j, block, group, splat(first), e);
        departure d;
        real y[DIM];
        d.t = get(block, j->own.sample_times + k * SAMPLE_ROWS + KEPT_TIME);
        unpack_sides(get(block, j->own.sample_times + k * SAMPLE_ROWS + KEPT_SIDES), e);
        get_rows(block, j->row.trajectory + k * DIM, DIM, d.y);
        retake(e, d, (sample_position(j, splat(k)) - s.first) * s.period - d.t, y);
        put_rows(block, j->row.trajectory + k * DIM, DIM, y);
    }
}

/* The peak, and then a flow's sections: newest first, and NaN where the orbit has made no more.
 * Their times take the place of their steps'. */
FN void finish_zeros(const job *j, job_group group, stored *block, equation *e) {
    for (int age = -1; age < (FLOW ? j->sections : 0); age++) {
        const int peak = age < 0;
        real number = get(block, j->row.crossings) - splat(age + 1), y[DIM];
        mask made =
            peak ? get(block, j->own.peak_stage + PEAK_HEIGHT) > splat(0) : number >= splat(0);
        enter_stage(j, block, group, peak ? get(block, j->own.peak_stage) : splat(j->transient), e);
        real row = peak ? splat(j->own.peak_stage + PEAK_STEP) : row_of_crossing(j, number);
        put_each(block, made, row + splat(KEPT_TIME),
                 find_zero(e, block, made, row, peak, 1e-13, y));
        if (peak)
            put(block, j->row.amplitude, larger(get(block, j->row.amplitude), magnitude(y[0])));
        EACH (i, peak ? 0 : DIM)
            put(block, j->row.sections + age * DIM + i, choose(made, y[i], not_a_number()));
    }
}

/* Of the crossing that many before the last. */
FN real crossing_time(const job *j, const stored *block, mask where, real age) {
    real number = get(block, j->row.crossings) - splat(1) - age;
    return get_each(block, where, row_of_crossing(j, number) + splat(KEPT_TIME));
}

#endif
