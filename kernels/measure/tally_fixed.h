/* The users' measures under a fixed step. An integral is the sum over the steps' ends, and Euler
 * and Maclaurin's terms at the two ends of the run give that the method's order. Within a window
 * all stays in registers, and the tones are turned on from step to step. */
#ifndef DUFFING_KERNELS_MEASURE_TALLY_FIXED_H
#define DUFFING_KERNELS_MEASURE_TALLY_FIXED_H

#include "kernels/math/cubic.h"
#include "kernels/measure/clock.h"
#include "kernels/measure/tally.h"
#include "kernels/method/white.h"

/* Unrolled early, so that the entries stay in registers. */
#define EACH_ENTRY(i, count) EACH_UNROLLED (i, count, 16)

typedef struct {
    real moment[MOMENT_ENTRIES], turn[MOMENT_ENTRIES]; /* the latter has the tones of one step */
    real opened, end; /* the times of the window, and of the run's end */
    int first_step;   /* of the window */
    real sum[INTEGRALS + 1], signals[2 * SIGNALS + 1];
    sightings seen;
} tally;

FN real flow_time(const job *j, const stored *block, int steps, int period) {
    const int early = period < j->transient ? period : j->transient;
    return FMA(get(block, j->row.step), splat((double)steps * (period - early)),
               get(block, j->row.early_step) * splat((double)steps * early));
}

FN void add_ends(const job *j, stored *block, const real *ends, double sign) {
    EACH (k, INTEGRALS)
        add_to_total(j, block, all_lanes(), k, ends[k] * splat(sign));
}

FN void open_tally(const job *j, stored *block, int steps, const run_clock *clock, const real *c,
                   real h, const real *y, tally *t) {
    const int step = clock->window * j->window;
    real whole = splat(clock->period + j->earlier_periods);
    t->opened = FLOW ? FMA(h, splat(step), flow_time(j, block, steps, clock->period))
                     : FMA(whole, splat(steps), splat(step)) * h;
    t->end = FLOW ? flow_time(j, block, steps, j->periods)
                  : splat((double)(j->periods + j->earlier_periods) * steps) * h;
    t->first_step = step, t->moment[MOMENT_TIME] = t->opened, t->moment[MOMENT_STEP] = h;
    t->moment[MOMENT_SMOOTH_STEP] =
        NOISES > 0 ? splat(0) : choose(get(block, j->row.noise) > splat(0), splat(0), h);
    set_tones(c, FLOW ? splat(0) : whole, FLOW ? t->opened : splat((double)step / steps),
              t->moment);
    set_tones(c, splat(0), FLOW ? h : splat(1.0 / steps), t->turn);
    get_rows(block, j->tally.shifts, SHIFTS, t->moment + MOMENT_SHIFTS);
    if (clock->period == j->transient && step == 0) {
        begin_tally(j, block, all_lanes(), c, t->moment, y, t->end);
        real ends[INTEGRALS + 1] = {0};
        model_integral_ends(c, t->moment, y, ends);
        add_ends(j, block, ends, 1);
    }
    load_sightings(j, block, t->end, &t->seen);
    model_signals(c, t->moment, y, t->signals);
    EACH (k, CONDITIONS) /* a step looks for changes of the sign bit, which -0 has too */
        t->signals[2 * (PEAKS + k)] += splat(0);
    EACH (k, INTEGRALS)
        t->sum[k] = splat(0);
}

FN void close_tally(const job *j, stored *block, int steps, const run_clock *clock, const real *c,
                    const real *y, tally *t) {
    const int measured = clock->period + 1 - j->transient;
    real h = t->moment[MOMENT_STEP];
    if (measured <= 0)
        return;
    EACH (k, PEAKS)
        raise_peak(all_lanes(), t->signals[2 * k], &t->seen.peak[k]);
    save_sightings(j, block, &t->seen);
    EACH (k, INTEGRALS)
        add_to_total(j, block, all_lanes(), k, t->sum[k] * h);
    if (clock->window + 1 < clock->windows)
        return;
    real ends[INTEGRALS + 1] = {0};
    model_integral_ends(c, t->moment, y, ends);
    put(block, j->tally.elapsed, h * splat((double)steps * measured));
    end_batch(j, block, all_lanes(), splat(clock->period + 1), ends);
    if (clock->period + 1 == j->periods)
        add_ends(j, block, ends, -1);
}

/* The step that has just been taken. Its states are as the method holds them. */
typedef struct {
    real moments[2][MOMENT_ENTRIES], states[2][DIM], signals[2][2 * SIGNALS + 1];
    real h, opened;
    int earlier; /* steps in its window */
    mask noisy;
} stride;

FN real start_of(const stride *at) {
    return FMA(splat(at->earlier), at->h, at->opened);
}

FN arc_ends ends_of(const stride *at, int k) {
    arc_ends e = {{at->signals[0][2 * k], at->signals[1][2 * k]},
                  {at->signals[0][2 * k + 1] * at->h, at->signals[1][2 * k + 1] * at->h},
                  {splat(0), splat(0)}};
    return e;
}

/* A cubic has RK4's order. */
FN arc_ends bent_ends_of(const real *c, const step_size *s, const stride *at, int k) {
    arc_ends e = ends_of(at, k);
    if (ORDER <= 4)
        bend_as_cubic(&e);
    EACH_UNROLLED (end, ORDER <= 4 ? 0 : 2, 2) {
        real y[DIM], bends[SIGNALS + 1] = {0};
        leave_method(s, at->states[end], y);
        model_bends(c, at->moments[end], y, bends);
        e.bend[end] = bends[k] * s->h * s->h;
    }
    straighten(at->noisy, &e);
    return e;
}

FN void watch_peak(int may_be_noisy, const real *c, const step_size *s, const stride *at, int k,
                   real *peak) {
    const real *late = at->signals[1] + 2 * k;
    if (may_be_noisy)
        raise_peak(at->noisy, late[0], peak);
    mask high = FMA(-at->h, late[1], late[0]) > *peak; /* a crest lies below the tangent */
    if (!RARELY(any_lane(high)))
        return;
    mask crest = unless(both(high, both(at->signals[0][2 * k + 1] > splat(0), late[1] <= splat(0))),
                        at->noisy);
    if (!any_lane(crest))
        return;
    const arc_ends e = ORDER <= 4 ? ends_of(at, k) : bent_ends_of(c, s, at, k);
    if (ORDER <= 4)
        *peak = choose(
            crest,
            larger(*peak, cubic_at_turn(splat(1), e.value[0], e.slope[0], e.value[1], e.slope[1])),
            *peak);
    else
        take_crest(crest, &e, peak);
}

FN void watch_condition(const real *c, const step_size *s, const stride *at, int k,
                        sightings *seen) {
    const real *early = at->signals[0] + 2 * k, *late = at->signals[1] + 2 * k;
    word changes = (bits_of(early[0]) ^ bits_of(late[0])) | (bits_of(early[1]) ^ bits_of(late[1]));
    if (!RARELY(any_sign(changes)))
        return;
    real *count = &seen->count[k - PEAKS], *first = &seen->first[k - PEAKS];
    arc_ends e = ends_of(at, k);
    mask crossed = descends(&e), grazes = unless(may_graze(&e), at->noisy);
    *count += choose(crossed, splat(1), splat(0));
    if (!RARELY(any_lane(either(grazes, unless(crossed, is_number(*first))))))
        return;
    const crossing_count found = take_crossing(crossed, grazes, bent_ends_of(c, s, at, k),
                                               start_of(at), s->h, *count, *first);
    *count = found.count, *first = found.first;
}

FN void advance_moment(real h, int taken, tally *t) {
    if (USES_CLOCK)
        t->moment[MOMENT_TIME] = FMA(splat(taken), h, t->opened);
    EACH_ENTRY (k, TONES) {
        real *tone = t->moment + MOMENT_TONES + 2 * k, cosine = tone[0];
        const real *turn = t->turn + MOMENT_TONES + 2 * k;
        tone[0] = FMA(cosine, turn[0], -tone[1] * turn[1]),
        tone[1] = FMA(tone[1], turn[0], cosine * turn[1]);
    }
}

/* `may_be_noisy` is known when this is compiled. */
FN void tally_step(int may_be_noisy, const job *j, stored *block, const real *c, const step_size *s,
                   int step, const real *before, const real *after, tally *t) {
    stride at;
    real y[DIM];
    at.opened = t->opened, at.earlier = step - t->first_step;
    at.h = s->h, at.noisy = may_be_noisy ? t->moment[MOMENT_SMOOTH_STEP] == splat(0) : no_lanes();
    EACH_ENTRY (k, MOMENT_ENTRIES)
        at.moments[0][k] = t->moment[k];
    advance_moment(s->h, at.earlier + 1, t);
    EACH_ENTRY (k, MOMENT_ENTRIES)
        at.moments[1][k] = t->moment[k];
    EACH_ENTRY (i, DIM) {
        at.states[0][i] = before[i], at.states[1][i] = after[i];
        y[i] = SCALES_VELOCITIES && i % 2 ? rough_velocity(s, after[i]) : after[i];
    }
    model_add_integrands(c, t->moment, y, t->sum);
    model_signals(c, t->moment, y, at.signals[1]);
    EACH_ENTRY (k, 2 * SIGNALS)
        at.signals[0][k] = t->signals[k], t->signals[k] = at.signals[1][k];
    EACH_ENTRY (k, PEAKS)
        watch_peak(may_be_noisy, c, s, &at, k, &t->seen.peak[k]);
    EACH_ENTRY (k, CONDITIONS)
        watch_condition(c, s, &at, PEAKS + k, &t->seen);
    if (SAMPLED && any_lane(t->seen.sample_time <= start_of(&at) + s->h)) {
        const arc_ends e = bent_ends_of(c, s, &at, SIGNALS - SAMPLED);
        take_samples(j, block, all_lanes(), &e, start_of(&at), s->h, t->end, &t->seen);
    }
}

/* What a stretch of steps changes. A copy of the whole would keep it in memory. */
FN void copy_tally(const tally *from, tally *to) {
    to->seen.sample = from->seen.sample, to->seen.sample_time = from->seen.sample_time;
    EACH_ENTRY (k, MOMENT_ENTRIES)
        to->moment[k] = from->moment[k];
    EACH_ENTRY (k, INTEGRALS)
        to->sum[k] = from->sum[k];
    EACH_ENTRY (k, 2 * SIGNALS)
        to->signals[k] = from->signals[k];
    EACH_ENTRY (k, PEAKS)
        to->seen.peak[k] = from->seen.peak[k];
    EACH_ENTRY (k, CONDITIONS)
        to->seen.count[k] = from->seen.count[k], to->seen.first[k] = from->seen.first[k];
}

#endif
