/* Reduces the close of a run to an amplitude, a period and a monodromy matrix, so that the sections
 * and Jacobians behind them need not travel to the host. */
#ifndef DUFFING_KERNELS_FINISH_H
#define DUFFING_KERNELS_FINISH_H

#include "advance.h"
#include "clock.h"
#include "job.h"
#include "matmul.h"

/* Sections repeat when they agree within this share of the orbit's size. */
#define RECURRENCE 1e-6
/* An orbit that is still spiralling in on a short cycle nearly repeats at multiples of it first.
 * So a cycle counts only if it closes this many times better than every shorter one. */
#define CLEAR_GAP 1e4

/* The top of the parabola through the farthest step, if the orbit turned within a step of it. */
FN real amplitude_of(const job *j, const double *block) {
    real peak[PEAK_ROWS];
    get_rows(block, j->row.peak, PEAK_ROWS, peak);
    real v = peak[PEAK_V], dv = magnitude(peak[PEAK_DV]);
    real rise = v * v * get(block, j->row.step) / (dv * 2.0);
    return magnitude(peak[PEAK_X]) + choose(magnitude(v) < dv, rise, splat(0));
}

FN real section_gap(const job *j, const double *block, int age, int lag) {
    real gap = splat(0);
    EACH (i, DIM) {
        const int row = j->row.sections + age * DIM + i;
        gap = larger(gap, magnitude(get(block, row) - get(block, row + lag * DIM)));
    }
    return gap;
}

/* Whether a whole cycle of `period` repeats, with no slow drift over the last eighth of the run. */
FN mask cycle_holds(const job *j, const double *block, int period, real tolerance) {
    const int reach = j->periods / 8 < j->cycle ? j->periods / 8 : j->cycle;
    real gap = section_gap(j, block, 0, reach / period * period) * 0.1;
    for (int age = 0; age < period; age++)
        gap = larger(gap, section_gap(j, block, age, period));
    return gap <= tolerance;
}

/* In forcing periods, or 0 for none. */
FN real period_of(const job *j, const double *block, real amplitude) {
    real size = larger(get(block, j->row.scale), amplitude);
    EACH (i, DIM)
        size = larger(size, magnitude(get(block, j->row.state + i)));
    real tolerance = size * RECURRENCE, period = splat(0), closest = size * (CLEAR_GAP * 4);
    for (int p = 1; p <= j->cycle && 2 * p <= j->sections; p++) {
        real gap = section_gap(j, block, 0, p);
        mask found = (period == 0.0) & (gap <= tolerance) & (gap * CLEAR_GAP < closest);
        if (any_lane(found))
            period = choose(found & cycle_holds(j, block, p, tolerance), splat(p), period);
        closest = choose(gap < closest, gap, closest);
    }
    return period;
}

FN void put_monodromy(const job *j, double *block, real period) {
    real monodromy[DIM * DIM], earlier[DIM * DIM], product[DIM * DIM];
    get_rows(block, j->row.cycle, DIM * DIM, monodromy);
    for (int age = 1; any_lane(period > splat(age)); age++) {
        get_rows(block, j->row.cycle + age * DIM * DIM, DIM * DIM, earlier);
        matmul(DIM, monodromy, earlier, product);
        EACH (e, DIM * DIM)
            monodromy[e] = choose(period > splat(age), product[e], monodromy[e]);
    }
    put_rows(block, j->row.monodromy, DIM * DIM, monodromy);
}

FN void finish(const job *j, double *block) {
    if (!any_alive(j, block))
        return;
    real amplitude = amplitude_of(j, block), period = period_of(j, block, amplitude);
    put(block, j->row.amplitude, amplitude);
    put(block, j->row.period, period);
    if (j->features & WITH_JACOBIAN)
        put_monodromy(j, block, period);
}

#endif
