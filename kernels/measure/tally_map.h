/* The users' measures of a map. They take each state that the measured iterations give. */
#ifndef DUFFING_KERNELS_MEASURE_TALLY_MAP_H
#define DUFFING_KERNELS_MEASURE_TALLY_MAP_H

#include "kernels/measure/tally.h"

typedef struct {
    real moment[MOMENT_ENTRIES];
    real totals[INTEGRALS + 1], residues[INTEGRALS + 1], holds[CONDITIONS + 1];
    sightings seen;
} tally;

FN void set_moment(const job *j, const real *c, int n, real *moment) {
    moment[MOMENT_TIME] = splat(n + j->earlier_periods);
    set_tones(c, moment[MOMENT_TIME], splat(0), moment);
}

/* Before measured iterations from the state y[n] on. */
FN void open_tally(const job *j, stored *block, const real *c, int n, const real *y, tally *t) {
    const real end = splat(j->periods + j->earlier_periods);
    t->moment[MOMENT_STEP] = t->moment[MOMENT_SMOOTH_STEP] = splat(0);
    get_rows(block, j->tally.shifts, SHIFTS, t->moment + MOMENT_SHIFTS);
    if (n == j->transient) {
        set_moment(j, c, n, t->moment);
        begin_tally(j, block, all_lanes(), c, t->moment, y, end);
        EACH (k, PEAKS)
            put(block, j->tally.peaks + k, -infinite());
        if (SAMPLED)
            put(block, j->tally.next_sample, splat(j->signal_samples));
    }
    load_sightings(j, block, end, &t->seen);
    get_rows(block, j->tally.totals, INTEGRALS, t->totals);
    get_rows(block, j->tally.residues, INTEGRALS, t->residues);
    get_rows(block, j->tally.holds, CONDITIONS, t->holds);
}

/* Takes in y[n]. The sums are Kahan's. */
FN void tally_state(const job *j, stored *block, const real *c, int n, const real *y, tally *t) {
    real signals[2 * SIGNALS + 1] = {0};
    set_moment(j, c, n, t->moment);
    model_add_integrands(c, t->moment, y, t->residues);
    EACH (k, INTEGRALS) {
        real total = t->totals[k] + t->residues[k];
        t->residues[k] -= total - t->totals[k], t->totals[k] = total;
    }
    model_signals(c, t->moment, y, signals);
    EACH (k, PEAKS)
        raise_peak(all_lanes(), signals[2 * k], &t->seen.peak[k]);
    EACH (k, CONDITIONS) {
        mask holds = signals[2 * (PEAKS + k)] < splat(0),
             turns = both(holds, t->holds[k] == splat(0));
        t->seen.count[k] += choose(turns, splat(1), splat(0));
        t->seen.first[k] = choose(unless(turns, is_number(t->seen.first[k])),
                                  t->moment[MOMENT_TIME], t->seen.first[k]);
        t->holds[k] = choose(holds, splat(1), splat(0));
    }
    const int sample = n - 1 - (j->periods - j->signal_samples);
    if (SAMPLED && sample >= 0)
        put(block, j->tally.samples + sample, signals[2 * (SIGNALS - SAMPLED)]);
}

FN int batch_total(const job *j) {
    const int measured = j->periods - j->transient;
    return measured < MAX_BATCHES ? measured : MAX_BATCHES;
}

/* Of the iteration from y[n]. */
FN int batch_of(const job *j, int n) {
    return (int)(((long)(n - j->transient + 1) * batch_total(j) - 1) / (j->periods - j->transient));
}

FN int batch_end(const job *j, int batch) {
    return j->transient + (int)((long)(j->periods - j->transient) * (batch + 1) / batch_total(j));
}

/* Once y[n] is taken in. */
FN void close_tally(const job *j, stored *block, int n, const tally *t) {
    const int batch = batch_of(j, n - 1), row = j->tally.batches + batch * (1 + INTEGRALS);
    save_sightings(j, block, &t->seen);
    put_rows(block, j->tally.totals, INTEGRALS, t->totals);
    put_rows(block, j->tally.residues, INTEGRALS, t->residues);
    put_rows(block, j->tally.holds, CONDITIONS, t->holds);
    put(block, j->tally.elapsed, splat(n - j->transient));
    if (INTEGRALS == 0 || n != batch_end(j, batch))
        return;
    put(block, row, splat(n - j->transient));
    put_rows(block, row + 1, INTEGRALS, t->totals);
    put(block, j->tally.batch_count, splat(batch + 1));
}

#endif
