/* What is kept of a piece of a delay equation's orbit: its peak, its crossing and the users'
 * measures. A function along the piece is the cubic through its values at the four views. */
#ifndef DUFFING_KERNELS_MEASURE_DELAY_RECORDS_H
#define DUFFING_KERNELS_MEASURE_DELAY_RECORDS_H

#include "kernels/math/cubic.h"
#include "kernels/measure/sections.h"
#include "kernels/measure/tally.h"
#include "kernels/method/rk4_delay.h"

enum { CROSSING_TIME = DIM, CROSSING_ROWS = DIM + 2 };

#define PACING_WEIGHT 0.1 /* as the time of a slow crossing is less accurate than its place */

FN arc_ends arc_of_views(const real *v) {
    real quarter = (v[AT_QUARTER] - v[AT_START]) * splat(32.0 / 3);
    real middle = v[AT_HALF] - v[AT_START], whole = v[AT_END] - v[AT_START];
    arc_ends e = {{v[AT_START], v[AT_END]},
                  {FMA(middle, splat(-4), FMA(whole, splat(1.0 / 3), quarter)),
                   FMA(middle, splat(-12), FMA(whole, splat(13.0 / 3), quarter))},
                  {splat(0), splat(0)}};
    bend_as_cubic(&e);
    return e;
}

FN void record_peak(const outlook *o, mask where, const piece *p, const copy_set *from,
                    const copy_set *to) {
    real x = to->y[0][0], before = from->slope[0][0], after = to->slope[0][0];
    mask turned = before * after < splat(0);
    if (any_lane(turned))
        x = choose(turned, cubic_at_turn(p->h, from->y[0][0], before, x, after), x);
    real highest =
        larger(larger(get(o->block, o->j->row.amplitude), magnitude(x)), magnitude(to->y[0][0]));
    put_where(o->block, where, o->j->row.amplitude, highest);
    EACH (i, DIM)
        put_where(o->block, where, o->j->row.speed,
                  larger(get(o->block, o->j->row.speed), magnitude(to->slope[0][i]) * o->h));
}

FN real wrapped(const job *j, int variable, real y) {
    return HAS_ANGLES && j->angles >> variable & 1 ? less_turns(y, turns_in(y)) : y;
}

/* Into a ring, whose next place the row `crossings` has. */
LONG_FN void record_crossing(const outlook *o, const real *c, mask where, const piece *p,
                             const copy_set *from, const copy_set *to, const piece_view *view) {
    const job *j = o->j;
    real g[VIEWS];
    EACH (at, VIEWS)
        g[at] = -model_section(c, view->force[at], view->x[at]);
    const arc_ends e = arc_of_views(g);
    const arc f = arc_through(&e);
    real s = arc_descent(&f, splat(0), splat(1)), place = get(o->block, j->row.crossings);
    real row = FMA(place, splat(CROSSING_ROWS), splat(j->row.ring));
    EACH (i, DIM)
        put_each(o->block, where, row + splat(i),
                 wrapped(j, i,
                         hermite(s, p->h, from->y[0][i], from->slope[0][i], to->y[0][i],
                                 to->slope[0][i])));
    put_each(o->block, where, row + splat(CROSSING_TIME), FMA(s, p->h, FMA(p->from, o->h, o->t)));
    put_where(o->block, where, j->row.crossings,
              choose(place == splat(j->sections - 1), splat(0), place + splat(1)));
    put_where(o->block, where, j->row.late_crossings,
              get(o->block, j->row.late_crossings) + splat(1));
}

/* An entry of the crossing that many before the last, or NaN if there was none. */
FN real crossing_entry(const job *j, const stored *block, real age, int entry) {
    real place = get(block, j->row.crossings) - splat(1) - age;
    place = choose(place < splat(0), place + splat(j->sections), place);
    return get_each(block, all_lanes(),
                    FMA(place, splat(CROSSING_ROWS), splat(j->row.ring + entry)));
}

/* The present values at a crossing are not the whole state: on a plane they may be the same each
 * time. So the times between the crossings have to repeat too. Each is weighed as a share of the
 * way that the orbit goes in it, and is NaN if it is not known. */
FN void note_pacing(const outlook *o, real amplitude) {
    const job *j = o->j;
    real later = crossing_entry(j, o->block, splat(0), CROSSING_TIME);
    const real last = later - crossing_entry(j, o->block, splat(1), CROSSING_TIME);
    const real speed = smaller(get(o->block, j->row.speed) * o->per_h, amplitude / last);
    for (int age = 0; age + 1 < j->sections; age++) {
        const real earlier = crossing_entry(j, o->block, splat(age + 1), CROSSING_TIME);
        put(o->block, j->past.pacing + age, (later - earlier) * speed * splat(PACING_WEIGHT));
        later = earlier;
    }
}

FN void set_moment(const outlook *o, const real *c, int period, const piece *p, int at,
                   real *moment) {
    const real share = share_of(p, view_share(at));
    moment[MOMENT_TIME] = FMA(share, o->h, o->t);
    moment[MOMENT_STEP] = moment[MOMENT_SMOOTH_STEP] = p->h;
    set_tones(c, splat(FLOW ? 0 : period), FMA(share, p->wave_rate, p->wave_time), moment);
    get_rows(o->block, o->j->tally.shifts, SHIFTS, moment + MOMENT_SHIFTS);
}

FN void watch_signal(const outlook *o, mask where, const piece *p, int k, const real *values,
                     real end, sightings *seen) {
    const arc_ends e = arc_of_views(values);
    const real t = FMA(p->from, o->h, o->t);
    if (k < PEAKS) {
        raise_peak(where, e.value[1], &seen->peak[k]);
        if (any_lane(both(where, has_crest(&e))))
            take_crest(both(where, has_crest(&e)), &e, &seen->peak[k]);
    } else if (k < PEAKS + CONDITIONS) {
        const int own = k - PEAKS, row = o->j->tally.holds + own;
        mask crossed = both(both(where, get(o->block, row) == splat(0)), e.value[1] < splat(0));
        mask grazes = unless(both(where, may_graze(&e)), crossed);
        put_where(o->block, where, row, choose(e.value[1] < splat(0), splat(1), splat(0)));
        if (!any_lane(either(crossed, grazes)))
            return;
        const crossing_count found =
            take_crossing(crossed, grazes, e, t, p->h,
                          seen->count[own] + choose(crossed, splat(1), splat(0)), seen->first[own]);
        seen->count[own] = found.count, seen->first[own] = found.first;
    } else if (any_lane(seen->sample_time <= t + p->h)) {
        take_samples(o->j, o->block, where, &e, t, p->h, end, seen);
    }
}

/* The integrals are by Simpson's rule. The run ends at the time `end`. */
FN void tally_piece(const outlook *o, const real *c, int period, mask where, const piece *p,
                    const piece_view *view, real end) {
    const job *j = o->j;
    real moment[MOMENT_ENTRIES], sums[INTEGRALS + 1] = {0}, values[SIGNALS + 1][VIEWS];
    sightings seen;
    mask fresh = both(where, get(o->block, j->tally.begun) == splat(0));
    EACH (at, VIEWS) {
        real signals[2 * SIGNALS + 1] = {0}, integrands[INTEGRALS + 1] = {0};
        set_moment(o, c, period, p, at, moment);
        if (at == AT_START && RARELY(any_lane(fresh)))
            begin_tally(j, o->block, fresh, c, moment, view->x[at], end);
        model_add_integrands(c, moment, view->x[at], integrands);
        model_signals(c, moment, view->x[at], signals);
        EACH (k, at == AT_QUARTER ? 0 : INTEGRALS)
            sums[k] = FMA(integrands[k], splat(at == AT_HALF ? 4.0 / 6 : 1.0 / 6), sums[k]);
        EACH (k, SIGNALS)
            values[k][at] = signals[2 * k];
    }
    EACH (k, INTEGRALS)
        add_to_total(j, o->block, where, k, sums[k] * p->h);
    load_sightings(j, o->block, end, &seen);
    EACH (k, SIGNALS)
        watch_signal(o, where, p, k, values[k], end, &seen);
    save_sightings(j, o->block, &seen);
}

#endif
