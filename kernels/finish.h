/* Reduces the close of a run to an amplitude, a period and a monodromy matrix, so that the sections
 * and Jacobians behind them need not travel to the host. */
#ifndef DUFFING_KERNELS_FINISH_H
#define DUFFING_KERNELS_FINISH_H

#include "advance.h"
#include "clock.h"
#include "job.h"
#include "matmul.h"

/* Sections repeat when they agree within this share of the orbit's size. A flow's crossings fall
 * at ever other places within a step, and so agree only as well as the steps are accurate. */
#define RECURRENCE BY_PRECISION(FLOW ? 1e-5 : 1e-6, 1e-4)
#define LOOSEST_RECURRENCE 1e-3
#define NEAR_RECURRENCE 3e-3 /* as a cycle shows while it is very slow to settle */
#define STEP_ERRORS 30
/* An orbit that is still spiralling in on a short cycle nearly repeats at multiples of it first.
 * So a cycle counts only if it closes this many times better than every shorter one. */
#define CLEAR_GAP BY_PRECISION(FLOW ? 1e2 : 1e4, 1e2)

FN real section_gap(const job *j, const scalar *block, int age, int lag) {
    real gap = splat(0);
    EACH (i, DIM) {
        const int row = j->row.sections + age * DIM + i;
        real difference = get(block, row) - get(block, row + lag * DIM);
        if (HAS_ANGLES && j->angles >> i & 1)
            difference = less_turns(difference, turns_in(difference));
        gap = larger(gap, magnitude(difference));
    }
    return gap;
}

/* Whether a whole cycle of `period` repeats, with no slow drift over the last `recent` sections. */
FN mask cycle_holds(const job *j, const scalar *block, int period, real recent, real tolerance) {
    real gap = splat(0);
    for (int age = 0; age < period; age++)
        gap = larger(gap, section_gap(j, block, age, period));
    for (int lag = 2 * period; lag <= MAX_PERIOD && lag < j->sections; lag += period)
        gap = larger(
            gap, choose(recent > splat(lag), section_gap(j, block, 0, lag) * splat(0.1), splat(0)));
    return gap <= tolerance;
}

/* In sections: 0 for none, and -1 if there nearly is one. `travel` is about the length of a flow's
 * closing path. */
FN real period_of(const job *j, const scalar *block, real amplitude, real travel) {
    real size = larger(get(block, j->row.scale), amplitude), period = splat(0);
    EACH (i, DIM)
        size = larger(size, magnitude(get(block, j->row.sections + i)));
    real usable = splat(j->sections), recent = splat(j->periods * 0.125);
    real tolerance = size * splat(RECURRENCE), closest = size * splat(CLEAR_GAP * 4);
    if (FLOW) {
        /* The last small swings around an equilibrium are to be judged by their own size. */
        recent = get(block, j->row.late_crossings);
        real swing = smaller(size, travel / recent);
        real stepping = get(block, j->row.error) * splat(STEP_ERRORS) * swing / size;
        tolerance =
            smaller(larger(swing * splat(RECURRENCE), stepping), swing * splat(LOOSEST_RECURRENCE));
        usable = choose(swing > size * splat(BY_PRECISION(1e-9, 1e-4)), smaller(usable, recent),
                        splat(0));
    }
    real of_interest = larger(tolerance * splat(CLEAR_GAP), size * splat(NEAR_RECURRENCE));
    for (int p = 1; p <= MAX_PERIOD && any_lane(usable >= splat(2 * p)); p++) {
        /* Most sections are told apart by their first variable, which saves reading the rest. */
        real first = get(block, j->row.sections) - get(block, j->row.sections + p * DIM);
        if (!HAS_ANGLES && !any_lane(magnitude(first) <= of_interest))
            continue;
        real gap = section_gap(j, block, 0, p);
        mask found = both(both(period == splat(0), usable >= splat(2 * p)),
                          both(gap <= tolerance, gap * splat(CLEAR_GAP) < closest));
        if (any_lane(found))
            period =
                choose(both(found, cycle_holds(j, block, p, recent, tolerance)), splat(p), period);
        closest = choose(usable >= splat(2 * p), smaller(closest, gap), closest);
    }
    return choose(both(period == splat(0), closest < size * splat(NEAR_RECURRENCE)), splat(-1),
                  period);
}

FN void put_monodromy(const job *j, scalar *block, real period) {
    real monodromy[DIM * DIM], earlier[DIM * DIM], product[DIM * DIM];
    get_matrix(DIM, block, j->row.cycle, monodromy);
    for (int age = 1; any_lane(period > splat(age)); age++) {
        get_matrix(DIM, block, j->row.cycle + age * DIM * DIM, earlier);
        matmul(DIM, monodromy, earlier, product);
        EACH_LINE (e, DIM * DIM)
            monodromy[e] = choose(period > splat(age), product[e], monodromy[e]);
    }
    put_matrix(DIM, block, j->row.monodromy, monodromy);
}

/* The farthest that the orbit would get from its end in one step, at a few phases of the force. */
FN real closing_speed(const job *j, job_group group, const scalar *block) {
    enum { PHASES = 5 };
    real c[AT_LEAST_ONE(COEFFICIENTS)], y[DIM], rates[RATES], speed = splat(0);
    get_rows(block, j->row.coefficients, COEFFICIENTS, c);
    get_rows(block, j->row.state, DIM, y);
    real h =
        FLOW ? enter_period(j, block, group.steps, splat(j->periods), c) : get(block, j->row.step);
    for (int phase = 0; phase < PHASES; phase++) {
        step_forces f;
        first_forces(c, table_of(j, group, 0), group.steps * phase / PHASES, &f);
        model_rates(c, f.at[NODES], y, rates);
        EACH (i, RATES)
            speed = larger(speed, larger(magnitude(rates[i]),
                                         SECOND_ORDER ? magnitude(y[(2 * i + 1) % DIM]) : speed));
    }
    return speed * h;
}

FN void finish(const job *j, job_group group, scalar *block) {
    if (!any_alive(get(block, j->row.state)))
        return;
    if (FLOW)
        fill_sections(j, block, group.steps);
    real peak[PEAK_ROWS];
    get_rows(block, j->row.peak, PEAK_ROWS, peak);
    real amplitude = peak_height(get(block, j->row.step), peak);
    real speed = closing_speed(j, group, block);
    real period = period_of(j, block, amplitude, speed * splat((double)group.steps * j->closing));
    put(block, j->row.amplitude, amplitude);
    put(block, j->row.speed, speed);
    put(block, j->row.period, period);
    if (j->cycle > 0)
        put_monodromy(j, block, period);
}

#endif
