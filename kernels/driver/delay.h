/* The loops of a delay equation, as own.h wants them. All that outlasts a step lies in the group's
 * block, so the slicing changes no bit. */
#ifndef DUFFING_KERNELS_DRIVER_DELAY_H
#define DUFFING_KERNELS_DRIVER_DELAY_H

#include "kernels/measure/clock.h"
#include "kernels/measure/delay_growth.h"
#include "kernels/measure/delay_past.h"
#include "kernels/measure/delay_records.h"

enum { INTERLEAVED = 1 };

/* A delay that is shorter than the step reads the step's own end. That is guessed, and each time
 * that the step is taken gains an order. */
enum { REHEARSALS = 4 };

#define NEGLIGIBLE 0x1p-900 /* an orbit that comes to rest is kept from subnormal numbers */
#define BLOWING_UP 1e6      /* times the start's size: a NaN from there on is an overflow's */

typedef struct {
    real c[AT_LEAST_ONE(COEFFICIENTS)];
    real shortest, unchecked; /* delay; and the time before which a sampled history would show */
    real end;                 /* of the run */
    word scale_exponent;
    int steps, period, watching, closing;
} course;

FN void get_copies(const stored *entry, copy_set *out) {
    EACH_COPY(copy, COPIES)
    EACH (i, DIM) {
        out->y[copy][i] = get(entry, 2 * (copy * DIM + i));
        out->slope[copy][i] = get(entry, 2 * (copy * DIM + i) + 1);
    }
}

/* That far along their slopes. */
FN void put_copies(stored *entry, const copy_set *from, int moves, real h) {
    EACH_COPY(copy, COPIES)
    EACH (i, DIM) {
        real y = moves ? FMA(h, from->slope[copy][i], from->y[copy][i]) : from->y[copy][i];
        put(entry, 2 * (copy * DIM + i),
            copy > 0 ? y : choose(magnitude(y) < splat(NEGLIGIBLE), splat(0), y));
        put(entry, 2 * (copy * DIM + i) + 1, from->slope[copy][i]);
    }
}

FN void plan_course(const job *j, int group, stored *block, course *k, outlook *o) {
    o->j = j, o->block = block, o->usual = 0, k->steps = j->groups[group].steps;
    get_rows(block, j->row.coefficients, COEFFICIENTS, k->c);
    if (READS_TIME)
        k->c[COEF_PERIOD % AT_LEAST_ONE(COEFFICIENTS)] = splat(1);
    model_delays(k->c, o->delays);
    o->longest = k->shortest = o->delays[0];
    EACH (i, DELAYS)
        o->longest = larger(o->longest, o->delays[i]),
        k->shortest = smaller(k->shortest, o->delays[i]);
    o->early = get(block, FLOW && j->transient > 0 ? j->row.early_step : j->row.step);
    const real transient = o->early * splat((double)k->steps * j->transient);
    k->end = FMA(get(block, j->row.step), splat((double)k->steps * (j->periods - j->transient)),
                 transient);
    k->unchecked = j->past.samples > 0 ? choose(is_number(get(block, j->past.given)),
                                                smaller(transient, o->longest * splat(3)), splat(0))
                                       : splat(0);
    k->scale_exponent = exponent_of(get(block, j->row.scale));
}

FN void enter_period(int period, course *k, outlook *o) {
    const job *j = o->j;
    o->h = period < j->transient ? o->early : get(o->block, j->row.step);
    o->per_h = splat(1) / o->h;
    o->is_short = k->shortest < o->h * splat(1 + SAME_TIME);
    k->period = period, k->closing = j->periods - period <= j->closing;
    k->watching = FLOW && j->periods - period <= j->watched;
}

FN void enter_step(const course *k, int step, outlook *o) {
    const long early = (long)k->steps * o->j->transient;
    o->step = (long)k->period * k->steps + step;
    o->measured = FLOW && o->step >= early ? o->step - early : -1;
    o->t = o->step < early
               ? o->early * splat((double)o->step)
               : FMA(o->h, splat((double)(o->step - early)), o->early * splat((double)early));
    o->starting = o->t < (o->longest + o->h) * splat(2);
}

/* A variable that rises or falls exponentially, as a population does, matters however small it is.
 * So its relative defect counts, which is z^4 / 128 for z e-folds in a step. */
FN void check_piece(const outlook *o, const course *k, mask where, const piece *p,
                    const copy_set *from, const copy_set *to, const piece_view *view) {
    const job_rows *row = &o->j->row;
    real defects[DIM], rates[DIM];
    take_defects(k->c, p, from, to, view, defects);
    model_own_slopes(k->c, view->force[AT_END], view->x[AT_END], rates);
    EACH (i, DIM) {
        real size =
            HAS_ANGLES && o->j->angles >> i & 1 ? splat(TWO_PI / 2) : magnitude(to->y[0][i]);
        const real z = p->h * rates[i], exponential = rates[i] * to->y[0][i];
        defects[i] =
            choose(magnitude(to->slope[0][i] - exponential) < splat(0.5) * magnitude(exponential),
                   larger(magnitude(defects[i]),
                          (z * z) * (z * z) * splat(1.0 / 128) * get(o->block, row->greatest + i)),
                   defects[i]);
        put_where(o->block, both(where, o->t >= k->unchecked), row->roughness + i,
                  larger(get(o->block, row->roughness + i), defects[i] * defects[i]));
        put(o->block, row->greatest + i,
            larger(get(o->block, row->greatest + i), choose(where, size, splat(0))));
    }
}

/* The row `peak` has the section's function, as the last piece has left it. */
FN void watch_section(const outlook *o, const course *k, mask where, const piece *p,
                      const copy_set *from, const copy_set *to, const piece_view *view) {
    real g = model_section(k->c, view->force[AT_END], view->x[AT_END]);
    mask crossed = both(where, crosses(get(o->block, o->j->row.peak), g));
    put_where(o->block, where, o->j->row.peak, g);
    if (!RARELY(any_lane(crossed)))
        return;
    const outlook same = *o; /* these copies leave the originals in their registers */
    const piece whole = *p;
    const copy_set ends[] = {*from, *to};
    piece_view seen = *view;
    take_view(&same, k->c, &whole, ends, ends + 1, AT_START, &seen);
    record_crossing(&same, k->c, crossed, &whole, ends, ends + 1, &seen);
}

FN void observe(const outlook *o, const course *k, mask where, const piece *p, const copy_set *from,
                const copy_set *to, piece_view *view) {
    take_view(o, k->c, p, from, to, AT_QUARTER, view);
    check_piece(o, k, where, p, from, to, view);
    if (k->closing)
        record_peak(o, where, p, from, to);
    if (FLOW && k->watching)
        watch_section(o, k, where, p, from, to, view);
    if (MEASURING && k->period >= o->j->transient) {
        take_view(o, k->c, p, from, to, AT_START, view);
        tally_piece(o, k->c, k->period, where, p, view, k->end);
    }
}

/* From the ring's entry to the next. Lanes with fewer kinks wait for the others. */
FN void take_pieces(const outlook *o, const course *k, int step, int in_earnest) {
    const int starting = !o->usual && any_lane(o->starting);
    copy_set at, next;
    piece p = {splat(0), splat(1), o->h, FLOW ? o->t : splat((double)step / k->steps),
               FLOW ? o->h : splat(1.0 / k->steps)};
    piece_view view;
    get_copies(entry_at(o->j, o->block, o->step), &at);
    ROLLED
    for (mask left = all_lanes(); any_lane(left); left = p.from < splat(1)) {
        if (RARELY(starting)) {
            p.to = next_kink(o, p.from), p.h = (p.to - p.from) * o->h;
            const outlook same = *o;
            const piece whole = p;
            next = at;
            begin_piece(&same, k->c, k->scale_exponent, &whole, both(left, o->starting), &next);
            at = next;
        }
        runge_kutta(o, k->c, k->scale_exponent, &p, &at, &next, &view);
        if (in_earnest)
            observe(o, k, left, &p, &at, &next, &view);
        EACH_COPY(copy, COPIES)
        EACH (i, DIM) {
            at.y[copy][i] = choose(left, next.y[copy][i], at.y[copy][i]);
            at.slope[copy][i] = choose(left, next.slope[copy][i], at.slope[copy][i]);
        }
        p.from = p.to;
    }
    put_copies(entry_at(o->j, o->block, o->step + 1), &at, 0, o->h);
}

FN void look_for_loss(const outlook *o, const course *k, int step) {
    const job *j = o->j;
    mask within = all_lanes(), known = all_lanes();
    real size = splat(0);
    EACH (i, DIM) {
        real y = get(entry_at(j, o->block, o->step + 1), 2 * i);
        within = both(within, magnitude(y) < splat(ESCAPE_SIZE)), known = both(known, is_number(y));
        size = larger(size, magnitude(get(entry_at(j, o->block, o->step), 2 * i)));
    }
    mask fresh = unless(get(o->block, j->own.fault) == splat(FAULT_NONE), within);
    if (!RARELY(any_lane(fresh)))
        return;
    mask far = either(known, size > get(o->block, j->row.size) * splat(BLOWING_UP));
    put_where(o->block, fresh, j->own.fault,
              choose(far, splat(FAULT_ESCAPED), splat(FAULT_UNDEFINED)));
    put_where(o->block, fresh, j->own.reached, splat(k->period + (double)step / k->steps));
}

FN void keep_state(const outlook *o, int row) {
    EACH (i, DIM)
        put(o->block, row + i, wrapped(o->j, i, get(entry_at(o->j, o->block, o->step + 1), 2 * i)));
}

FN void find_usual(const outlook *o, reach *out) {
    EACH_LINE (i, VIEWS * DELAYS)
        find_reach(o, splat(view_share(i / DELAYS)) * o->h - o->delays[i % DELAYS], out + i);
}

/* Steps [from, to) of the period. */
LONG_FN void advance(const outlook *given, const course *k, int from, int to) {
    outlook o = *given;
    const job *j = o.j;
    const int rehearsals = any_lane(o.is_short) ? REHEARSALS : 0;
    const int kept = k->period - (j->periods - j->trajectory), spacing = k->steps / j->samples;
    const int renewal = j->past.length > LEAST_RENEWAL ? j->past.length : LEAST_RENEWAL;
    reach usual[VIEWS * DELAYS];
    ROLLED
    for (int step = from; step < to; step++) {
        enter_step(k, step, &o);
        if (RARELY(!o.usual) && !any_lane(o.starting) && !sees_early_steps(&o))
            find_usual(&o, usual), o.usual = usual;
        if (rehearsals > 0) {
            copy_set at;
            get_copies(entry_at(j, o.block, o.step), &at);
            put_copies(entry_at(j, o.block, o.step + 1), &at, 1, o.h);
        }
        ROLLED
        for (int left = rehearsals; left >= 0; left--)
            take_pieces(&o, k, step, left == 0);
        look_for_loss(&o, k, step);
        if (kept >= 0 && (step + 1) % spacing == 0)
            keep_state(&o, j->row.trajectory + (kept * j->samples + step / spacing) * DIM);
        if (FEATURES != 0 && ((o.step + 1) & (renewal - 1)) == 0)
            renew_copies(j, o.block, o.step + 1);
    }
}

FN void end_period(const course *k, run_clock *clock, outlook *o) {
    const job *j = o->j;
    const int age = j->periods - clock->period;
    const real none[INTEGRALS + 1] = {0};
    o->step = (long)clock->period * k->steps - 1;
    if (!FLOW && age < j->sections)
        keep_state(o, j->row.sections + age * DIM);
    if (age == j->closing)
        put(o->block, j->row.late_crossings, splat(0));
    if (MEASURING && clock->period > j->transient) {
        put(o->block, j->tally.elapsed,
            o->h * splat((double)k->steps * (clock->period - j->transient)));
        end_batch(j, o->block, all_lanes(), splat(clock->period), none);
    }
    if (FEATURES != 0 && clock->period == clock->mark_period) {
        renew_copies(j, o->block, o->step + 1);
        note_growth(j, o->block, clock->mark);
    }
    aim_at_mark(j, clock);
}

FN mask is_sound(const job *j, const stored *block) {
    return get(block, j->own.fault) == splat(FAULT_NONE);
}

FN void integrate(const job *j, int group, stored *block, int count, const job_slice *slice) {
    course k;
    outlook o;
    (void)count;
    plan_course(j, group, block, &k, &o);
    run_clock clock = clock_at(j, k.steps, slice);
    for (int w = 0; w < clock.count && any_lane(is_sound(j, block)); w++) {
        const int from = clock.window * j->window;
        enter_period(clock.period, &k, &o);
        advance(&o, &k, from, from + j->window < k.steps ? from + j->window : k.steps);
        if (clock_tick(&clock))
            end_period(&k, &clock, &o);
    }
}

/* The host has put a fault in for a point whose delays cannot be run. */
FN void start(const job *j, int group, stored *block) {
    real y[DIM], size = get(block, j->row.scale);
    (void)group;
    get_rows(block, j->row.state, DIM, y);
    for (int row = j->row.inputs_end; row < j->row.closing; row++)
        put(block, row, splat(0));
    for (int row = j->row.trajectory; row < j->past.ring; row++)
        put(block, row, not_a_number());
    start_copies(j, block);
    EACH (i, DIM) {
        put(entry_at(j, block, 0), 2 * i, y[i]);
        put(block, j->row.greatest + i, magnitude(wrapped(j, i, y[i])));
        size = larger(size, magnitude(y[i]));
    }
    put_rows(block, j->row.echo, DIM, y);
    put(block, j->row.size, size), put(block, j->row.peak, not_a_number());
    put(block, j->own.fault, get(block, j->past.fault));
}

FN void finish(const job *j, int group, stored *block) {
    course k;
    outlook o;
    real none[DIM] = {0};
    plan_course(j, group, block, &k, &o);
    enter_period(j->periods, &k, &o);
    enter_step(&k, 0, &o);
    o.is_short = no_lanes();
    if (j->past.samples > 0)
        sample_past(&o, k.c);
    survey_past(&o);
    EACH (i, DIM) {
        const stored *entry = entry_at(j, block, o.step);
        put(block, j->row.state + i, choose(is_sound(j, block), get(entry, 2 * i), not_a_number()));
        put(block, j->row.error,
            larger(get(block, j->row.error), SQRT(get(block, j->row.roughness + i))));
    }
    for (int row = 0; FLOW && row < j->sections * DIM; row++) {
        const int age = row / DIM;
        put(block, j->row.sections + row, crossing_entry(j, block, splat(age), row % DIM));
    }
    real travel = get(block, j->row.speed) * splat((double)k.steps * j->closing);
    real amplitude = get(block, j->row.amplitude);
    amplitude = HAS_ANGLES && j->angles & 1 ? splat(TWO_PI / 2) : amplitude;
    if (FLOW)
        note_pacing(&o, amplitude);
    real period = period_of(j, block, none, amplitude, get(block, j->row.late_crossings), travel);
    if (!FLOW)
        period = choose(past_differs(&o, period * splat(k.steps)), splat(0), period);
    put(block, j->row.period, period);
    if (FLOW)
        put(block, j->row.cycle_time,
            crossing_entry(j, block, splat(0), CROSSING_TIME) -
                crossing_entry(j, block, larger(period, splat(0)), CROSSING_TIME));
}

#endif
