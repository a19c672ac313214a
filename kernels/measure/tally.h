/* The users' measures, as far as they are the same under fixed and adaptive steps.
 *
 * A model gives INTEGRALS integrands, and signals: first PEAKS whose maxima are wanted, then the
 * margins of CONDITIONS, and then the one that is SAMPLED. They are functions of a moment (see
 * job.h) and the state. A tone is the cosine and the sine of a multiple of the time.
 *
 *     model_tones           the turns of each in a forcing period, or in a flow's unit of time
 *     model_shifts          the shifts, from the state at which the measured part begins
 *     model_add_integrands  adds each integrand f
 *     model_integral_ends   h/2 f + h^2/12 f' - h^4/720 f''', as far as the method's order needs it
 *     model_signals         each signal, followed by its slope
 *     model_bends           the second derivative of each */
#ifndef DUFFING_KERNELS_MEASURE_TALLY_H
#define DUFFING_KERNELS_MEASURE_TALLY_H

#include "kernels/job.h"
#include "kernels/math/arc.h"
#include "kernels/math/elementary.h"

#if !defined(WITH_MEASURES)
enum {
    INTEGRALS = 0,
    PEAKS = 0,
    CONDITIONS = 0,
    SAMPLED = 0,
    SHIFTS = 0,
    TONES = 0,
    USES_CLOCK = 0
};
#define model_tones(c, out) ((void)(c))
#define model_shifts(c, moment, y, out) ((void)(c), (void)(moment), (void)*(y))
#define model_add_integrands(c, moment, y, out) ((void)(c), (void)(moment), (void)*(y))
#define model_integral_ends(c, moment, y, out) ((void)(c), (void)(moment), (void)*(y))
#define model_signals(c, moment, y, out) ((void)(c), (void)(moment), (void)*(y))
#define model_bends(c, moment, y, out) ((void)(c), (void)(moment), (void)*(y))
#endif

enum { SIGNALS = PEAKS + CONDITIONS + SAMPLED, MEASURING = INTEGRALS + SIGNALS > 0 };
enum { MOMENT_TONES = MOMENT_SHIFTS + SHIFTS, MOMENT_ENTRIES = MOMENT_TONES + 2 * TONES };

/* What the signals have shown so far. An entry too many spares C an empty array. */
typedef struct {
    real peak[PEAKS + 1], count[CONDITIONS + 1], first[CONDITIONS + 1];
    real sample, sample_time; /* the next */
} sightings;

/* In a forced run `whole` periods and a `part` of one have passed, and in a flow the time `part`.
 */
FN void set_tones(const real *c, real whole, real part, real *moment) {
    real turns[TONES + 1] = {0};
    model_tones(c, turns);
    EACH (k, TONES) {
        real past = turns[k] * whole, *tone = moment + MOMENT_TONES + 2 * k;
        portable_sincos(FMA(turns[k], part, past - nearest_whole(past)), tone + 1, tone);
    }
}

/* The samples end half an interval before the run, so that rounding cannot lose the last. */
FN real time_of_sample(const job *j, real end, real index) {
    return FMA(index + splat(0.5 - j->signal_samples), splat(j->signal_interval), end);
}

FN void load_sightings(const job *j, const stored *block, real end, sightings *s) {
    get_rows(block, j->tally.peaks, PEAKS, s->peak);
    get_rows(block, j->tally.counts, CONDITIONS, s->count);
    get_rows(block, j->tally.firsts, CONDITIONS, s->first);
    if (SAMPLED) {
        s->sample = get(block, j->tally.next_sample);
        s->sample_time = choose(get(block, j->tally.begun) > splat(0),
                                time_of_sample(j, end, s->sample), infinite());
    }
}

FN void save_sightings(const job *j, stored *block, const sightings *s) {
    put_rows(block, j->tally.peaks, PEAKS, s->peak);
    put_rows(block, j->tally.counts, CONDITIONS, s->count);
    put_rows(block, j->tally.firsts, CONDITIONS, s->first);
    if (SAMPLED)
        put(block, j->tally.next_sample, s->sample);
}

/* At the start of the measured part, which lasts until the time `end`. It sets the shifts. */
FN void begin_tally(const job *j, stored *block, mask where, const real *c, real *moment,
                    const real *y, real end) {
    real signals[2 * SIGNALS + 1] = {0}, shifts[SHIFTS + 1] = {0};
    model_shifts(c, moment, y, shifts);
    model_signals(c, moment, y, signals);
    put_where(block, where, j->tally.begun, splat(1));
    EACH (i, DIM)
        put_where(block, where, j->tally.origin + i, y[i]);
    EACH (k, SHIFTS)
        put_where(block, where, j->tally.shifts + k,
                  choose(is_finite(shifts[k]), shifts[k], splat(0)));
    get_rows(block, j->tally.shifts, SHIFTS, moment + MOMENT_SHIFTS);
    EACH (k, PEAKS)
        put_where(block, where, j->tally.peaks + k, signals[2 * k]);
    EACH (k, CONDITIONS) {
        put_where(block, where, j->tally.counts + k, splat(0));
        put_where(block, where, j->tally.firsts + k, not_a_number());
        put_where(block, where, j->tally.holds + k,
                  choose(signals[2 * (PEAKS + k)] < splat(0), splat(1), splat(0)));
    }
    if (SAMPLED) {
        real passed =
            (moment[MOMENT_TIME] - time_of_sample(j, end, splat(0))) / splat(j->signal_interval);
        real first = larger(splat(0), nearest_whole(passed + splat(0.5)));
        put_where(block, where, j->tally.first_sample, first);
        put_where(block, where, j->tally.next_sample, first);
    }
}

/* By Kahan's summation, which a float cannot do without. */
FN void add_to_total(const job *j, stored *block, mask where, int k, real part) {
    real total = get(block, j->tally.totals + k), added = part + get(block, j->tally.residues + k);
    put_where(block, where, j->tally.totals + k, total + added);
    put_where(block, where, j->tally.residues + k, added - ((total + added) - total));
}

/* Ends a batch if one is due, that many periods into the run. The totals hold an `excess` so far.
 */
FN void end_batch(const job *j, stored *block, mask where, real position, const real *excess) {
    real count = get(block, j->tally.batch_count);
    mask due = both(where, (position - splat(j->transient)) * splat(MAX_BATCHES) >=
                               (count + splat(1)) * splat(j->periods - j->transient));
    due = both(due, count < splat(MAX_BATCHES));
    if (!any_lane(due) || INTEGRALS == 0)
        return;
    real row = FMA(count, splat(1 + INTEGRALS), splat(j->tally.batches));
    put_each(block, due, row, get(block, j->tally.elapsed));
    EACH (k, INTEGRALS)
        put_each(block, due, row + splat(1 + k), get(block, j->tally.totals + k) - excess[k]);
    put_where(block, due, j->tally.batch_count, count + splat(1));
}

/* Once NaN, it stays so. */
FN void raise_peak(mask where, real value, real *peak) {
    *peak = choose(unless(both(where, is_number(*peak)), value <= *peak), value, *peak);
}

FN mask has_crest(const arc_ends *e) {
    return both(e->slope[0] > splat(0), e->slope[1] <= splat(0));
}

FN mask descends(const arc_ends *e) {
    return both(e->value[0] >= splat(0), e->value[1] < splat(0));
}

/* Whether it may have crossed 0 and come back within the step. */
FN mask may_graze(const arc_ends *e) {
    return both(both(e->slope[0] * e->slope[1] < splat(0), e->value[0] * e->value[1] >= splat(0)),
                magnitude(e->value[1]) < magnitude(e->slope[0] - e->slope[1]));
}

FN void take_crest(mask where, const arc_ends *e, real *peak) {
    const arc f = arc_through(e);
    *peak = choose(where, larger(*peak, arc_at(&f, arc_turn(&f, e))), *peak);
}

typedef struct {
    real count, first;
} crossing_count;

/* Counts a graze, and notes the time of the first crossing of any kind. */
CALLED_FN crossing_count take_crossing(mask crossed, mask grazes, arc_ends ends, real t, real h,
                                       real count, real first) {
    const arc_ends *e = &ends;
    const arc f = arc_through(e);
    real turn = arc_turn(&f, e), at_turn = arc_at(&f, turn);
    mask dips = both(both(grazes, e->value[1] >= splat(0)),
                     both(e->value[0] >= splat(0), at_turn < splat(0)));
    mask peeps = both(both(grazes, e->value[1] < splat(0)),
                      both(splat(0) > e->value[0], at_turn > splat(0)));
    count += choose(either(dips, peeps), splat(1), splat(0));
    mask fresh = unless(either(crossed, either(dips, peeps)), is_number(first));
    if (any_lane(fresh))
        first = choose(
            fresh,
            FMA(arc_descent(&f, choose(peeps, turn, splat(0)), choose(dips, turn, splat(1))), h, t),
            first);
    crossing_count found = {count, first};
    return found;
}

/* Those that fall in the step from t. */
FN void take_samples(const job *j, stored *block, mask where, const arc_ends *e, real t, real h,
                     real end, sightings *s) {
    const arc f = arc_through(e);
    for (mask due; any_lane(due = both(both(where, s->sample_time <= t + h),
                                       s->sample < splat(j->signal_samples)));) {
        put_each(block, due, s->sample + splat(j->tally.samples),
                 arc_at(&f, (s->sample_time - t) / h));
        s->sample += choose(due, splat(1), splat(0));
        s->sample_time = choose(due, time_of_sample(j, end, s->sample), s->sample_time);
    }
}

#endif
