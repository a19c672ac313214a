/* The integrator with adaptive steps. Each lane goes at its own pace through its own stages, so
 * none waits for another before the end. A window is a number of attempted steps, after which all
 * that a lane carries could go back into its block: the slicing changes no bit. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_H

#include "kernels/driver/adaptive_finish.h"
#include "kernels/driver/adaptive_trouble.h"
#include "kernels/measure/events.h"
#include "kernels/measure/records.h"
#include "kernels/measure/recurrence.h"

/* A lane stalls once it has made MOST_DEBT attempts more than its progress has earned. Those of a
 * window that gains next to nothing count many times. */
#define EARNED_IN_PERIOD 0x1p17
#define MOST_DEBT 0x1p21
#define NO_GAIN 0x1p-30 /* periods */
#define STANDSTILL_WEIGHT 64

#define LEAST_MOTION 0x1p-16 /* of a variable's size, in such a step */
#define FIRST_STEP 0x1p-8    /* of the longest */

LONG_FN void record_close(const job *j, scalar *block, mask where, const departure *from, real t,
                          const arrival *to, const real *slope, const orbit *o) {
    const stage *s = &o->stage;
    mask late = both(where, position_in(s, t) > splat(j->periods - j->closing));
    record_samples(j, block, where, s, &o->e, from, t);
    record_peak(j, block, late, s, &o->e, from, to->y[0], slope[0]);
}

FN void record(const job *j, scalar *block, mask where, const departure *from, real t,
               const arrival *to, const real *slope, const orbit *o) {
    if (FLOW)
        record_crossing(j, block, where, &o->stage, &o->e, from,
                        section_at(&o->e, from->t, from->y), section_at(&o->e, t, to->y));
    if (any_lane(both(where, t >= o->watched_from)))
        record_close(j, block, where, from, t, to, slope, o);
}

/* For steps that end just beyond a switch. Returns where an event has stopped the run. */
LONG_FN mask pass_switches(const job *j, scalar *block, mask where, const real *guards, real t,
                           real h, real resolution, real *y, real *slope, neighbours *n, orbit *o) {
    if (SWITCHES == 0)
        return where;
    const equation before = o->e;
    departure jump;
    jump.t = t, jump.h = splat(0);
    real after[DIM];
    mask fires = events_due(where, &o->e, guards), stopped = fires;
    EACH (i, DIM)
        jump.y[i] = y[i];
    put_where(block, where, j->own.bracket + BRACKET_SPAN, splat(0));
    if (any_lane(fires) && EVENTS > 0)
        stopped = fire_events(j, block, fires, guards, &o->e, t, resolution, y, slope, n);
    cross_switches(j, block, unless(where, fires), guards, &o->e, t, h, y, slope, n);
    slope_at(&o->e, t, y, after);
    EACH (i, DIM)
        slope[i] = choose(where, after[i], slope[i]);
    if (FLOW)
        record_crossing(j, block, where, &o->stage, &before, &jump, section_at(&before, t, jump.y),
                        section_at(&o->e, t, y));
    give_up(j, block, both(where, slides_on_several(&o->e)), splat(FAULT_STALLED), o);
    put_where(block, where, j->own.last_switch, position_in(&o->stage, t));
    return stopped;
}

/* A window ends wherever a part may, so that the parts change no bit. */
RARE_FN void look_to_pause(const job *j, scalar *block, mask where, real reached, orbit *o) {
    real size[DIM];
    EACH (i, DIM)
        size[i] = size_of(o, i, o->y[i]);
    if (j->returns > 0)
        note_return(0, j, block, where, splat(j->end) - reached, o->y, size);
    mask power_of_two = (bits_of(reached) & FRACTION_MASK) == 0;
    o->running = unless(o->running, both(both(where, power_of_two), reached >= splat(FIRST_PAUSE)));
}

LONG_FN void end_stage(const job *j, job_group group, scalar *block, mask where, orbit *o) {
    real reached = o->stage.first + o->stage.length, age = splat(j->periods) - reached, slope[DIM];
    EACH (i, FLOW ? 0 : DIM)
        put_each(block, both(where, age < splat(j->sections)),
                 FMA(age, splat(DIM), splat(j->row.sections + i)), o->y[i]);
    o->accepted = choose(both(where, reached <= splat(j->transient)), splat(0), o->accepted);
    o->running = unless(o->running, both(where, age == splat(0)));
    where = both(where, o->running);
    take_up_stage(j, group, block, choose(where, reached, o->stage.first), o);
    o->t = choose(where, splat(0), o->t);
    slope_at(&o->e, o->t, o->y, slope);
    EACH (i, DIM)
        o->slope[i] = choose(where, slope[i], o->slope[i]);
    if (!FLOW)
        look_to_pause(j, block, where, reached, o);
}

FN void move_orbit(const job *j, mask where, real t, const arrival *to, const real *slope,
                   orbit *o) {
    o->t = choose(where, t, o->t);
    o->accepted += choose(where, splat(1), splat(0));
    EACH (i, DIM) {
        real y = choose(magnitude(to->y[i]) < splat(TINY), splat(0), to->y[i]);
        if (HAS_ANGLES && j->angles >> i & 1)
            y = less_turns(y, turns_in(y));
        o->y[i] = choose(where, y, o->y[i]);
        o->slope[i] = choose(where, slope[i], o->slope[i]);
        o->greatest[i] = larger(o->greatest[i], magnitude(o->y[i]));
    }
}

FN void move_neighbours(const job *j, scalar *block, mask where, const departure *from,
                        neighbours *n, orbit *o) {
    if (SWITCHES > 0)
        hold_neighbours(j, block, where, &o->e, o->t, o->y, from->size, n);
    if (FEATURES & WITH_TWIN) {
        real size[DIM];
        EACH (i, DIM)
            size[i] = size_of(o, i, larger(magnitude(from->y[i]), magnitude(o->y[i])));
        keep_twin(j, block, where, o->y, size, n->twin);
    }
    if (FEATURES & WITH_JACOBIAN)
        advance_basis(j, block, where, &o->e, from, o->y, n->jacobian);
    real age = splat(j->periods - 1) - o->stage.first;
    mask closing = both(where, age < splat(j->cycle));
    if (FEATURES & WITH_JACOBIAN && any_lane(closing))
        extend_lap(j, block, closing, both(closing, o->t == o->stage.end), age, n->jacobian);
    if (FEATURES != 0 && any_lane(both(where, o->t >= o->next_mark)))
        o->next_mark = time_before(&o->stage, note_marks(j, block, where, &o->stage, o->t, o->y));
}

/* Takes the step for the orbit and its neighbours, and gives the square of its worst error. */
FN real try_step(const job *j, const scalar *block, const orbit *o, real t, real h, departure *from,
                 arrival *to, real *slope, neighbours *n) {
    real least[DIM];
    method_notes notes;
    from->t = o->t, from->h = h;
    EACH (i, DIM) {
        from->y[i] = o->y[i], from->slope[i] = o->slope[i], from->size[i] = size_of(o, i, o->y[i]);
        least[i] = o->greatest[i] * o->absolute[i];
    }
    method_step(&o->e, from, &notes, to);
    slope_at(&o->e, t, to->y, slope);
    real error = orbit_error(j, from, to, least);
    EACH (i, DIM) /* NaN for a step that ends outside the domain */
        error = FMA(slope[i], splat(0), error);
    if ((int)FEATURES == WITH_TWIN)
        error = worse(error, step_twin(j, block, &o->e, from, to, n));
    else if (FEATURES & WITH_TWIN)
        step_twin(j, block, &o->e, from, to, n);
    if (FEATURES & WITH_JACOBIAN)
        error = worse(error, step_jacobian(j, block, &o->e, from, &notes, to, n));
    if (FEATURES & WITH_JACOBIAN && FOR_STIFF && FLOW && !READS_TIME)
        hold_to_flow(j, block, from, slope, n->jacobian);
    return error;
}

/* As short as the time can tell. An orbit that moves far even in that, as in a spike's last
 * moments, takes steps that the time does not count in full. */
FN real shortest_step(const orbit *o) {
    real shortest = o->t * splat(SHORTEST_STEP);
    mask brief = both(o->running, o->proposal < shortest * splat(0x1p20));
    if (any_lane(brief))
        shortest = choose(
            brief, smaller(shortest, splat(LEAST_MOTION) / relative_length(o, o->slope)), shortest);
    return FMA(o->stage.end, splat(1e-60), shortest);
}

FN void attempt(const job *j, job_group group, scalar *block, orbit *o) {
    real shortest = shortest_step(o);
    real allowed =
        larger(keep_pace(&o->e, o->t, o->y, smaller(o->proposal, o->stage.longest)), shortest);
    real resolution = larger(allowed * splat(SWITCH_RESOLUTION), shortest);
    real wanted = aim_at_switch(j, block, &o->e, o->t, o->y, o->slope, allowed, resolution);
    mask searching = wanted < allowed;
    mask lands = FMA(wanted, choose(searching, splat(1), splat(1.01)), o->t) >= o->stage.end;
    real t = choose(lands, o->stage.end, o->t + wanted), slope[DIM], guards[SOME_SWITCHES] = {0};
    departure from;
    arrival to;
    neighbours n;
    mask timeless = unless(shortest < o->t * splat(SHORTEST_STEP), lands);
    real error =
        try_step(j, block, o, t, choose(timeless, wanted, t - o->t), &from, &to, slope, &n);
    mask accepted = both(o->running, error <= splat(1));
    real next = from.h * step_factor(error);
    next = choose(both(accepted, lands), larger(next, o->proposal), next);
    o->proposal = choose(unless(o->running, both(accepted, searching)), next, o->proposal);
    o->attempts += choose(o->running, splat(1), splat(0));
    mask cornered = unless(both(o->running, wanted <= shortest), accepted);
    if (any_lane(cornered)) {
        accepted =
            either(accepted, force_step(j, block, cornered, error, &from, &t, &to, slope, &n, o));
        lands = t == o->stage.end;
    }
    mask passed = narrow_bracket(j, block, accepted, &o->e, wanted, from.h, t, to.y, guards);
    if (SWITCHES > 0) {
        mask wide = unless(both(accepted, from.h > resolution * splat(2)), cornered);
        accepted = unless(accepted, overshoots(both(wide, passed), &o->e, t, to.y, guards));
        accepted = unless(accepted, look_for_grazes(j, block, unless(wide, passed), &o->e, &from,
                                                    to.y, slope, guards));
    }
    record(j, block, accepted, &from, t, &to, slope, o);
    passed = both(passed, accepted);
    mask stopped = passed;
    if (SWITCHES > 0 && any_lane(passed)) {
        stopped =
            pass_switches(j, block, passed, guards, t, from.h, resolution, to.y, slope, &n, o);
        accepted = both(accepted, o->running);
    }
    move_orbit(j, accepted, t, &to, slope, o);
    if (any_lane(stopped) && STOPS != 0) {
        end_early(j, block, stopped, splat(FAULT_STOPPED), o);
        accepted = unless(accepted, stopped);
    }
    if (FEATURES != 0 && any_lane(accepted))
        move_neighbours(j, block, accepted, &from, &n, o);
    if (any_lane(both(accepted, lands)))
        end_stage(j, group, block, both(accepted, lands), o);
}

/* A variable's scale is at least how far the others push it in a step. Without that, one that rests
 * at 0 in a balance of large terms would be held to less than their rounding. */
FN void widen_scales(const real *force, mask where, orbit *o) {
    real push[DIM], recoil[DIM], axis[DIM], column[DIM], h = smaller(o->proposal, o->stage.longest);
    real held[DIM];
    held_rates(&o->e, o->t, o->y, o->slope, held);
    EACH (i, DIM)
        push[i] = held[i], recoil[i] = splat(0);
    EACH_LINE (k, DIM) {
        set_axis(k, splat(1), axis);
        tangent_at(&o->e, force, o->y, axis, column);
        EACH (i, DIM) {
            push[i] +=
                i == k ? splat(0) : magnitude(column[i]) * FMA(held[k], h, magnitude(o->y[k]));
            recoil[i] += i == k ? magnitude(column[i]) : splat(0);
        }
    }
    EACH (i, DIM) {
        real reach = push[i] * h / FMA(h, recoil[i], splat(1)) * o->absolute[i];
        o->greatest[i] =
            choose(both(where, is_finite(reach)), larger(o->greatest[i], reach), o->greatest[i]);
    }
}

/* `where` holds the lanes that were running as the window began. */
RARE_FN void end_window(const job *j, job_group group, scalar *block, mask where, orbit *o) {
    real progress = position_in(&o->stage, o->t) / splat(j->periods), stiffness, trace;
    o->running =
        both(both(where, o->t < o->stage.end), get(block, j->own.fault) == splat(FAULT_NONE));
    real gain = (progress - get(block, j->own.progress)) * splat(j->periods);
    force_set force;
    force_at(&o->e, o->t, force);
    model_gauge(o->e.c, force, o->y, &stiffness, &trace);
    real h = o->stage.period / splat(group.steps);
    put_where(block, where, j->row.stiffness_max,
              larger(get(block, j->row.stiffness_max), stiffness * h * h));
    put_where(block, where, j->row.trace_sum, FMA(trace, gain, get(block, j->row.trace_sum)));
    put_where(block, where, j->row.probe_weight, get(block, j->row.probe_weight) + gain);
    widen_scales(force, where, o);
    put_rows(block, j->row.greatest, DIM, o->greatest);
    if (FEATURES)
        choose_units(j, block,
                     both(where, o->stage.first + splat(j->cycle) < splat(j->periods)) &
                         (o->stage.first < splat(j->transient)));
    if (!FOR_STIFF && j->shuns_stiffness)
        shun_stiffness(j, block, force, stiffness, o);
    real spent =
        splat(j->window) * choose(gain < splat(NO_GAIN), splat(STANDSTILL_WEIGHT), splat(1));
    real debt =
        larger(splat(0), FMA(gain, splat(-EARNED_IN_PERIOD), get(block, j->own.debt) + spent));
    put_where(block, where, j->own.debt, debt);
    EACH (i, DIM)
        give_up(j, block, both(o->running, magnitude(o->y[i]) > splat(ESCAPE_SIZE)),
                splat(FAULT_ESCAPED), o);
    give_up(j, block, both(o->running, debt > splat(MOST_DEBT)), splat(FAULT_STALLED), o);
    progress = choose(o->running, smaller(progress, splat(1 - 0x1p-53)), splat(1));
    put_where(block, where, j->own.progress, progress);
    o->running = both(o->running, progress < splat(j->goal));
}

FN void integrate(const job *j, job_group group, scalar *block, int windows) {
    orbit o;
    load_orbit(j, group, block, &o);
    for (int w = 0; w < windows && any_in_group(o.running); w++) {
        mask running = o.running;
        ROLLED
        for (int k = 0; k < j->window && any_in_group(o.running); k++)
            attempt(j, group, block, &o);
        end_window(j, group, block, running, &o);
    }
    save_orbit(j, block, &o);
}

/* Tried at a state and a time that have nothing special about them, on both sides of the switches.
 */
FN void find_relative_variables(const job *j, scalar *block, const orbit *o) {
    equation e = o->e;
    EACH (i, DIM)
        put(block, j->own.relative + i, splat(1));
    ROLLED
    for (int trial = 0; trial < DIM * (SWITCHES > 0 ? 4 : 1); trial++) {
        const int k = trial % DIM, round = trial / DIM;
        real y[DIM], slope[DIM];
        EACH (i, SWITCHES)
            e.c[FIRST_SIDE + i] = splat((round + i * (round / 2)) % 2 ? -1 : 1);
        EACH (i, DIM)
            y[i] = i == k ? splat(0)
                          : FMA(magnitude(o->y[i]), splat(generic_entry(i, 1)),
                                splat(generic_entry(i, 2)));
        slope_at(&e, o->stage.period * splat(0.382), y, slope);
        EACH (i, DIM)
            if (i == k)
                put(block, j->own.relative + k,
                    choose(slope[i] == splat(0), get(block, j->own.relative + k), splat(0)));
    }
}

FN void start(const job *j, job_group group, scalar *block) {
    for (int row = j->row.inputs_end; row < j->row.count; row++)
        put(block, row, splat(0));
    orbit o;
    real size[DIM], gap[DIM], lap[DIM * DIM];
    load_orbit(j, group, block, &o);
    start_switches(j, block, o.running, &o.e, o.y);
    find_relative_variables(j, block, &o);
    slope_at(&o.e, o.t, o.y, o.slope);
    o.proposal = o.stage.longest * splat(FIRST_STEP);
    EACH (i, DIM) {
        o.greatest[i] = magnitude(o.y[i]);
        o.absolute[i] = splat(1) - get(block, j->own.relative + i);
        put(block, j->own.unit + i, splat(1));
    }
    force_set force;
    force_at(&o.e, o.t, force);
    widen_scales(force, o.running, &o);
    put_rows(block, j->row.greatest, DIM, o.greatest);
    EACH (i, DIM)
        size[i] = size_of(&o, i, o.y[i]), gap[i] = splat(generic_entry(i, 0));
    if (FEATURES & WITH_TWIN)
        keep_twin(j, block, o.running, o.y, size, gap);
    if (FEATURES & WITH_JACOBIAN) {
        start_basis(j, block);
        set_identity(DIM, lap);
        put_matrix(DIM, block, j->own.lap, lap);
    }
    if (FEATURES)
        note_marks(j, block, o.running, &o.stage, o.t, o.y);
    save_orbit(j, block, &o);
}

#endif
