/* The users' measures under a fixed step. An integral is the sum over the steps' ends, and Euler
 * and Maclaurin's terms at the two ends of the run give that the method's order. Within a window
 * all stays in registers, and the tones are turned on from step to step. */
#ifndef DUFFING_KERNELS_MEASURE_TALLY_FIXED_H
#define DUFFING_KERNELS_MEASURE_TALLY_FIXED_H

#include "kernels/math/cubic.h"
#include "kernels/measure/clock.h"
#include "kernels/measure/tally.h"
#include "kernels/method/white.h"

enum { KEEPS_TIME = USES_CLOCK || CONDITIONS > 0 || SAMPLED };

typedef struct {
    real moment[MOMENT_ENTRIES], turn[MOMENT_ENTRIES]; /* the latter has the tones of one step */
    real opened, taken, end; /* the window's time, its steps so far, and the run's end */
    real sum[INTEGRALS + 1], signals[2 * SIGNALS + 1];
    sightings seen;
} tally;

FN real flow_time(const job *j, const scalar *block, int steps, int period) {
    const int early = period < j->transient ? period : j->transient;
    return FMA(get(block, j->row.step), splat((double)steps * (period - early)),
               get(block, j->row.early_step) * splat((double)steps * early));
}

FN void add_ends(const job *j, scalar *block, const real *c, const real *moment, const real *y,
                 double sign) {
    real ends[INTEGRALS + 1] = {0};
    model_integral_ends(c, moment, y, ends);
    EACH (k, INTEGRALS)
        add_to_total(j, block, all_lanes(), k, ends[k] * splat(sign));
}

FN void open_tally(const job *j, scalar *block, int steps, const run_clock *clock, const real *c,
                   real h, const real *y, tally *t) {
    const int step = clock->window * j->window;
    real whole = splat(clock->period + j->earlier_periods);
    t->opened = FLOW ? FMA(h, splat(step), flow_time(j, block, steps, clock->period))
                     : FMA(whole, splat(steps), splat(step)) * h;
    t->end = FLOW ? flow_time(j, block, steps, j->periods)
                  : splat((double)(j->periods + j->earlier_periods) * steps) * h;
    t->taken = splat(0), t->moment[MOMENT_TIME] = t->opened, t->moment[MOMENT_STEP] = h;
    t->moment[MOMENT_SMOOTH_STEP] =
        NOISES > 0 ? splat(0) : choose(get(block, j->row.noise) > splat(0), splat(0), h);
    set_tones(c, FLOW ? splat(0) : whole, FLOW ? t->opened : splat((double)step / steps),
              t->moment);
    set_tones(c, splat(0), FLOW ? h : splat(1.0 / steps), t->turn);
    get_rows(block, j->tally.shifts, SHIFTS, t->moment + MOMENT_SHIFTS);
    if (clock->period == j->transient && step == 0) {
        begin_tally(j, block, all_lanes(), c, t->moment, y, t->end);
        add_ends(j, block, c, t->moment, y, 1);
    }
    load_sightings(j, block, t->end, &t->seen);
    model_signals(c, t->moment, y, t->signals);
    EACH (k, INTEGRALS)
        t->sum[k] = splat(0);
}

FN void close_tally(const job *j, scalar *block, int steps, const run_clock *clock, const real *c,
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
    if (clock->period + 1 == j->periods)
        add_ends(j, block, c, t->moment, y, -1);
    put(block, j->tally.elapsed, h * splat((double)steps * measured));
    end_batch(j, block, all_lanes(), splat(clock->period + 1));
}

/* A step's two ends, with the states as the method holds them. */
typedef struct {
    real moment[MOMENT_ENTRIES];
    const real *before, *after;
    mask noisy;
} stride;

/* A cubic has RK4's order. */
FN void find_bends(const real *c, const step_size *s, const stride *at, const tally *t, int k,
                   arc_ends *e) {
    if (ORDER <= 4)
        bend_as_cubic(e);
    EACH (end, ORDER <= 4 ? 0 : 2) {
        real y[DIM], bends[SIGNALS + 1] = {0};
        leave_method(s, end ? at->after : at->before, y);
        model_bends(c, end ? t->moment : at->moment, y, bends);
        e->bend[end] = bends[k] * s->h * s->h;
    }
    straighten(at->noisy, e);
}

FN void watch_peak(const real *c, const step_size *s, const stride *at, tally *t, int k,
                   arc_ends *e) {
    mask crest = unless(has_crest(e), at->noisy);
    real *peak = &t->seen.peak[k];
    raise_peak(at->noisy, e->value[1], peak);
    if (!any_lane(crest))
        return;
    if (ORDER <= 4) {
        *peak = choose(crest,
                       larger(*peak, cubic_at_turn(splat(1), e->value[0], e->slope[0], e->value[1],
                                                   e->slope[1])),
                       *peak);
        return;
    }
    find_bends(c, s, at, t, k, e);
    take_crest(crest, e, peak);
}

FN void watch_condition(const real *c, const step_size *s, const stride *at, tally *t, int k,
                        arc_ends *e) {
    if (!any_lane(smaller(e->value[0] * e->value[1], e->slope[0] * e->slope[1]) <= splat(0)))
        return;
    real *count = &t->seen.count[k - PEAKS], *first = &t->seen.first[k - PEAKS];
    mask crossed = descends(e), grazes = unless(may_graze(e), at->noisy);
    *count += choose(crossed, splat(1), splat(0));
    if (!any_lane(either(grazes, unless(crossed, is_number(*first)))))
        return;
    find_bends(c, s, at, t, k, e);
    take_crossing(crossed, grazes, e, at->moment[MOMENT_TIME], s->h, count, first);
}

/* `may_be_noisy` is known when this is compiled. */
FN void tally_step(int may_be_noisy, const job *j, scalar *block, const real *c, const step_size *s,
                   const real *before, const real *after, tally *t) {
    stride at;
    real y[DIM], signals[2 * SIGNALS + 1] = {0};
    at.before = before, at.after = after;
    at.noisy = may_be_noisy ? t->moment[MOMENT_SMOOTH_STEP] == splat(0) : no_lanes();
    EACH (k, MOMENT_ENTRIES)
        at.moment[k] = t->moment[k];
    if (KEEPS_TIME)
        t->taken += splat(1), t->moment[MOMENT_TIME] = FMA(t->taken, s->h, t->opened);
    EACH_UNROLLED (k, TONES, 16) {
        const real *old = at.moment + MOMENT_TONES + 2 * k, *turn = t->turn + MOMENT_TONES + 2 * k;
        t->moment[MOMENT_TONES + 2 * k] = FMA(old[0], turn[0], -old[1] * turn[1]);
        t->moment[MOMENT_TONES + 2 * k + 1] = FMA(old[1], turn[0], old[0] * turn[1]);
    }
    EACH (i, DIM)
        y[i] = SCALES_VELOCITIES && i % 2 ? rough_velocity(s, after[i]) : after[i];
    model_add_integrands(c, t->moment, y, t->sum);
    model_signals(c, t->moment, y, signals);
    EACH_UNROLLED (k, SIGNALS, 16) {
        arc_ends e = {{t->signals[2 * k], signals[2 * k]},
                      {t->signals[2 * k + 1] * s->h, signals[2 * k + 1] * s->h},
                      {splat(0), splat(0)}};
        if (k < PEAKS) {
            watch_peak(c, s, &at, t, k, &e);
        } else if (k < PEAKS + CONDITIONS) {
            watch_condition(c, s, &at, t, k, &e);
        } else if (any_lane(t->seen.sample_time <= at.moment[MOMENT_TIME] + s->h)) {
            find_bends(c, s, &at, t, k, &e);
            take_samples(j, block, all_lanes(), &e, at.moment[MOMENT_TIME], s->h, t->end, &t->seen);
        }
        t->signals[2 * k] = signals[2 * k], t->signals[2 * k + 1] = signals[2 * k + 1];
    }
}

#endif
