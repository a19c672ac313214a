/* One attempt at an adaptive step, with its search for switches. Sweeps and shots share it. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_ATTEMPT_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_ATTEMPT_H

#include "kernels/driver/adaptive_trouble.h"
#include "kernels/measure/events.h"
#include "kernels/measure/records.h"

#define LEAST_MOTION 0x1p-16 /* of a variable's size, in the shortest step */

/* The includer defines these four, which an attempt calls in this order. The first adds the
 * neighbours' error to the orbit's, and the others hear only of the steps that are taken. */
FN real step_neighbours(const job *j, const stored *block, const orbit *o, const departure *from,
                        method_notes *notes, const arrival *to, const real *slope, real error,
                        neighbours *n);
FN void record(const job *j, stored *block, mask where, const departure *from, real t,
               const arrival *to, const real *slope, const orbit *o);
FN void move_neighbours(const job *j, stored *block, mask where, const departure *from,
                        neighbours *n, orbit *o);
FN void end_stage(const job *j, job_group group, stored *block, mask where, orbit *o);

/* For steps that end just beyond a switch. Returns where an event has stopped the run. */
LONG_FN mask pass_switches(const job *j, stored *block, mask where, real *guards, real t, real h,
                           real resolution, real *y, real *slope, neighbours *n, orbit *o) {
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
    if (NESTED_SWITCHES)
        heed_failed_guards(j, block, where, &o->e, t, y);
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

/* The floor of an angle changes as that is wrapped, and its side has to follow. */
RARE_FN void find_sides_after_wrap(const job *j, stored *block, mask where, const real *unwrapped,
                                   orbit *o) {
    real earlier[SOME_SWITCHES];
    surface_values(&o->e, o->t, unwrapped, earlier);
    find_sides(j, block, where, &o->e, o->t, o->y, earlier);
}

FN void follow_wrap(const job *j, stored *block, mask where, const real *unwrapped, orbit *o) {
    mask wrapped = no_lanes();
    EACH (i, DIM)
        wrapped = either(wrapped, both(where, magnitude(unwrapped[i] - o->y[i]) > splat(1)));
    if (any_lane(wrapped))
        find_sides_after_wrap(j, block, wrapped, unwrapped, o);
}

/* Takes the step for the orbit and its neighbours, and gives the square of its worst error. */
FN real try_step(const job *j, stored *block, const orbit *o, real t, real h, departure *from,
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
    if (MEASURING)
        survey_step(j, block, o->running, &o->stage, &o->e, from, &notes, to, &n->survey);
    return step_neighbours(j, block, o, from, &notes, to, slope, error, n);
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

FN void attempt(const job *j, job_group group, stored *block, orbit *o) {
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
    if (MEASURING)
        tally_step(j, block, accepted, &o->stage, &o->e, &from, t, &to, &n.survey);
    passed = both(passed, accepted);
    mask stopped = passed;
    if (SWITCHES > 0 && any_lane(passed)) {
        stopped =
            pass_switches(j, block, passed, guards, t, from.h, resolution, to.y, slope, &n, o);
        accepted = both(accepted, o->running);
    }
    move_orbit(j, accepted, t, &to, slope, o);
    if (HAS_ANGLES && COUNTS_TURNS)
        follow_wrap(j, block, accepted, to.y, o);
    if (any_lane(stopped) && STOPS != 0) {
        end_early(j, block, stopped, splat(FAULT_STOPPED), o);
        accepted = unless(accepted, stopped);
    }
    if (FEATURES != 0 && any_lane(accepted))
        move_neighbours(j, block, accepted, &from, &n, o);
    if (any_lane(both(accepted, lands)))
        end_stage(j, group, block, both(accepted, lands), o);
}

/* Tried at a state and a time that have nothing special about them, on both sides of the switches.
 */
FN void find_relative_variables(const job *j, stored *block, const orbit *o) {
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

#endif
