/* What counts as a crossing of a section, and what the last sections say of the orbit's period. */
#ifndef DUFFING_KERNELS_MEASURE_SECTIONS_H
#define DUFFING_KERNELS_MEASURE_SECTIONS_H

#include "kernels/job.h"
#include "kernels/math/elementary.h"
#include "kernels/math/matmul.h"

/* A section through an angle jumps by a whole turn on the far side, which is no crossing. */
FN mask crosses(real before, real after) {
    mask rose = both(before < splat(0), after >= splat(0));
    return SECTION_WRAPS ? both(rose, after - before < splat(TWO_PI / 2)) : rose;
}

/* Sections repeat when they agree within this share of the orbit's size. A flow's crossings fall
 * at ever other places within a step, and so agree only as well as the steps are accurate. */
#define RECURRENCE BY_PRECISION(FLOW ? 1e-5 : 1e-6, 1e-4)
#define LOOSEST_RECURRENCE 1e-3
#define NEAR_RECURRENCE 3e-3 /* as a cycle shows while it is very slow to settle */
#define STEP_ERRORS 30
/* An orbit that is still spiralling in on a short cycle nearly repeats at multiples of it first.
 * So a cycle counts only if it closes this many times better than every shorter one. */
#define CLEAR_GAP BY_PRECISION(FLOW ? 1e2 : 1e4, 1e2)

FN real section_gap(const job *j, const stored *block, const real *weight, int age, int lag) {
    real gap = splat(0);
    EACH (i, DIM) {
        const int row = j->row.sections + age * DIM + i;
        real difference = get(block, row) - get(block, row + lag * DIM);
        if (HAS_ANGLES && j->angles >> i & 1)
            difference = less_turns(difference, turns_in(difference));
        gap = larger(gap, magnitude(difference) * weight[i]);
    }
    if (FLOW && j->past.length > 0) {
        real pace = get(block, j->past.pacing + age) - get(block, j->past.pacing + age + lag);
        gap = choose(magnitude(pace) > gap, magnitude(pace), gap);
    }
    return gap;
}

/* Whether a whole cycle of `period` repeats, with no slow drift over the last `recent` sections. */
FN mask cycle_holds(const job *j, const stored *block, const real *weight, int period, real recent,
                    real tolerance) {
    real gap = splat(0);
    for (int age = 0; age < period; age++)
        gap = larger(gap, section_gap(j, block, weight, age, period));
    for (int lag = 2 * period; lag <= MAX_PERIOD && lag < j->sections; lag += period)
        gap = larger(gap, choose(recent > splat(lag),
                                 section_gap(j, block, weight, 0, lag) * splat(0.1), splat(0)));
    return gap <= tolerance;
}

/* A torus comes back close to its start too, but then moves on by as much each time. */
FN mask nearly_repeats(const job *j, const stored *block, const real *weight, int period, real gap,
                       real size) {
    mask near = gap < size * splat(NEAR_RECURRENCE);
    if (period < 3 || 2 * period >= j->sections || !any_lane(near))
        return near;
    real excess = FMA(gap, splat(-2), section_gap(j, block, weight, 0, 2 * period));
    return unless(
        near, both(magnitude(excess) < gap * splat(0.1), gap > size * splat(NEAR_RECURRENCE / 10)));
}

/* In sections: 0 for none, and -1 if there nearly is one. A variable whose scale is among `scales`
 * is judged by that, if it is less than the orbit's size. A flow has made `known` crossings, and
 * `travel` is about the length of its closing path. */
FN real period_of(const job *j, const stored *block, const real *scales, real amplitude, real known,
                  real travel) {
    real size = larger(get(block, j->row.scale), amplitude), period = splat(0);
    EACH (i, DIM)
        size = larger(size, magnitude(get(block, j->row.sections + i)));
    real weight[DIM];
    EACH (i, DIM)
        weight[i] =
            choose(both(scales[i] > splat(0), scales[i] < size), size / scales[i], splat(1));
    mask near = size < splat(0);
    real usable = splat(j->sections), recent = splat(j->periods * 0.125);
    real tolerance = size * splat(RECURRENCE), closest = size * splat(CLEAR_GAP * 4);
    if (FLOW) {
        /* The last small swings around an equilibrium are to be judged by their own size. */
        recent = get(block, j->row.late_crossings);
        real swing = smaller(size, travel / recent);
        real stepping = get(block, j->row.error) * splat(STEP_ERRORS) * swing / size;
        tolerance =
            smaller(larger(swing * splat(RECURRENCE), stepping), swing * splat(LOOSEST_RECURRENCE));
        usable = choose(swing > size * splat(BY_PRECISION(1e-9, 1e-4)), smaller(usable, known),
                        splat(0));
    }
    real of_interest = larger(tolerance * splat(CLEAR_GAP), size * splat(NEAR_RECURRENCE));
    for (int p = 1; p <= MAX_PERIOD && any_lane(usable >= splat(2 * p)); p++) {
        /* Most sections are told apart by their first variable, which saves reading the rest. */
        real first = get(block, j->row.sections) - get(block, j->row.sections + p * DIM);
        if (!HAS_ANGLES && !any_lane(magnitude(first) <= of_interest))
            continue;
        real gap = section_gap(j, block, weight, 0, p);
        mask found = both(both(period == splat(0), usable >= splat(2 * p)),
                          both(gap <= tolerance, gap * splat(CLEAR_GAP) < closest));
        if (any_lane(found))
            period = choose(both(found, cycle_holds(j, block, weight, p, recent, tolerance)),
                            splat(p), period);
        closest = choose(usable >= splat(2 * p), smaller(closest, gap), closest);
        near = either(near,
                      both(usable >= splat(2 * p), nearly_repeats(j, block, weight, p, gap, size)));
    }
    return choose(both(period == splat(0), near), splat(-1), period);
}

FN void put_monodromy(const job *j, stored *block, real period) {
    real monodromy[DIM * DIM], earlier[DIM * DIM], product[DIM * DIM];
    get_matrix(DIM, block, j->row.cycle, monodromy);
    for (int age = 1; age < j->cycle && any_lane(period > splat(age)); age++) {
        get_matrix(DIM, block, j->row.cycle + age * DIM * DIM, earlier);
        matmul(DIM, monodromy, earlier, product);
        EACH_LINE (e, DIM * DIM)
            monodromy[e] = choose(period > splat(age), product[e], monodromy[e]);
    }
    put_matrix(DIM, block, j->row.monodromy, monodromy);
}

#endif
