/* Brings an orbit onto the switches at which its rates jump, and takes it and its neighbours
 * across.
 *
 * A step that passes a switch is not taken. It sets a bracket, which further steps narrow, until
 * one crosses that is too short to matter, or ends on the switch within rounding. They aim by a
 * parabola where the guard's slope is known, and else by regula falsi. */
#ifndef DUFFING_KERNELS_MEASURE_SWITCHING_H
#define DUFFING_KERNELS_MEASURE_SWITCHING_H

#include "kernels/math/cubic.h"
#include "kernels/measure/neighbours.h"

#define SWITCH_RESOLUTION 0x1p-40 /* as a share of the step that the error allows */

/* An orbit that sticks forgets one direction for good. QR needs something to be left of it. */
#define LEFT_BY_STICKING 0x1p-20

enum { SURFACE_ROWS = SURFACE_NORMAL + DIM, SOME_SWITCHES = AT_LEAST_ONE(SWITCHES) };

/* A guard's slack is by how much rounding had it fail as its side was taken. */
enum { SLACKS = FAR_GUARDS + SWITCHES };

FN void guards_at(const job *j, const stored *block, const equation *e, real t, const real *y,
                  real *guards) {
    force_set force;
    force_at(e, t, force);
    model_guards(e->c, force, y, guards);
    EACH (k, SWITCHES)
        guards[k] += get(block, j->own.bracket + SLACKS + k);
}

/* No step is so long that a wave could turn twice within it. */
FN real keep_pace(const equation *e, real t, const real *y, real step) {
    if (!PACED)
        return step;
    real pace = splat(0);
    force_set force;
    force_at(e, t, force);
    model_pace(e->c, force, y, &pace);
    return choose(pace * step > splat(1), splat(1) / pace, step);
}

FN void guard_slopes_at(const equation *e, real t, const real *y, const real *slope, real *out) {
    force_set force;
    force_at(e, t, force);
    model_guard_slopes(e->c, force, y, slope, out);
}

/* The first root in [0, 1] of the parabola from near >= 0, with that slope, to far < 0. */
FN real parabola_root(real near, real slope, real far) {
    real bend = far - near - slope, root = SQRT(FMA(slope, slope, bend * near * splat(-4)));
    return choose(slope > splat(0), (slope + root) / (bend * splat(-2)),
                  (near + near) / (root - slope));
}

/* The step that is wanted, or else the next of the search. Steps that keep falling short grow in
 * any case, since rounding may hold the guard still. */
FN real aim_at_switch(const job *j, const stored *block, const equation *e, real t, const real *y,
                      const real *slope, real wanted, real resolution) {
    real span = get(block, j->own.bracket + BRACKET_SPAN);
    if (!(any_lane(span > splat(0)) && SWITCHES > 0))
        return wanted;
    real share = splat(1), weight = get(block, j->own.bracket + BRACKET_WEIGHT);
    real near[SOME_SWITCHES] = {0}, rates[SOME_SWITCHES] = {0};
    guards_at(j, block, e, t, y, near);
    guard_slopes_at(e, t, y, slope, rates);
    EACH (k, SWITCHES) {
        real far = get(block, j->own.bracket + FAR_GUARDS + k), own = larger(splat(0), near[k]);
        real root =
            choose(both(magnitude(rates[k]) > splat(0), weight > splat(0.1)),
                   parabola_root(own, rates[k] * span, far), own * weight / FMA(own, weight, -far));
        share = choose(far < splat(0), smaller(share, root), share);
    }
    real least = resolution * larger(splat(1), weight * splat(0x1p-4));
    real step =
        larger(smaller(larger(span * share, least), span - resolution * splat(0.5)), resolution);
    return choose(span > splat(0), smaller(wanted, step), wanted);
}

/* For a guard that turns within a step, and holds at both its ends: the share of the step after
 * which it may have failed, or 1. A smooth turn goes by the cubic through the ends, and a kink by
 * their tangents. */
FN real doubtful_share(real h, real near, real falling, real far, real rising) {
    real lowest = cubic_at_turn(h, near, falling, far, rising);
    real meeting = (FMA(-rising, h, far) - near) / ((falling - rising) * h);
    real share =
        choose(lowest * splat(3) < smaller(near, far), falling / (falling - rising), splat(1));
    return choose(both(meeting < splat(1), FMA(falling * h, meeting, near) < splat(0)), meeting,
                  share);
}

/* Where a guard may have failed and recovered within the step, the bracket is set to end about
 * there, and the step is not to be taken. */
FN mask look_for_grazes(const job *j, stored *block, mask where, const equation *e,
                        const departure *from, const real *y, const real *slope,
                        const real *guards) {
    real falling[SOME_SWITCHES] = {0}, rising[SOME_SWITCHES] = {0}, near[SOME_SWITCHES] = {0};
    mask turns = unless(where, where);
    guard_slopes_at(e, from->t, from->y, from->slope, falling);
    guard_slopes_at(e, from->t + from->h, y, slope, rising);
    EACH (k, SWITCHES)
        turns = either(turns, both(where, both(splat(0) > falling[k], rising[k] > splat(0))));
    if (!any_lane(turns))
        return turns;
    real share = splat(1);
    guards_at(j, block, e, from->t, from->y, near);
    EACH (k, SWITCHES)
        share = choose(
            both(splat(0) > falling[k], rising[k] > splat(0)),
            smaller(share, doubtful_share(from->h, near[k], falling[k], guards[k], rising[k])),
            share);
    where = both(where, share < splat(1));
    share = smaller(larger(share, splat(0.05)), splat(0.95));
    put_where(block, where, j->own.bracket + BRACKET_SPAN, share * from->h);
    EACH (k, SWITCHES)
        put_where(block, where, j->own.bracket + FAR_GUARDS + k, splat(0));
    return where;
}

/* For steps that were to be `wanted` long, have met the tolerance, and end at t. Returns where they
 * have passed a switch. */
FN mask narrow_bracket(const job *j, stored *block, mask where, const equation *e, real wanted,
                       real h, real t, const real *y, real *guards) {
    mask passed = unless(where, where);
    if (SWITCHES == 0)
        return passed;
    guards_at(j, block, e, t, y, guards);
    EACH (k, SWITCHES)
        passed = either(passed, both(where, guards[k] < splat(0)));
    real span = get(block, j->own.bracket + BRACKET_SPAN);
    real weight = get(block, j->own.bracket + BRACKET_WEIGHT);
    weight = choose(passed, choose(weight > splat(1), splat(1), weight * splat(0.5)),
                    choose(weight < splat(1), splat(1), weight * splat(2)));
    put_where(block, where, j->own.bracket + BRACKET_WEIGHT,
              choose(span > splat(0), weight, splat(1)));
    put_where(block, where, j->own.bracket + BRACKET_SPAN,
              choose(passed, h, choose(larger(wanted, h) < span, span - h, splat(0))));
    EACH (k, SWITCHES)
        put_where(block, passed, j->own.bracket + FAR_GUARDS + k, guards[k]);
    return passed;
}

FN void surface_at(const equation *e, int k, real t, const real *y, real *surface) {
    real all[SOME_SWITCHES * SURFACE_ROWS] = {0};
    force_set force;
    force_at(e, t, force);
    model_surfaces(e->c, force, y, all);
    EACH (i, SURFACE_ROWS)
        surface[i] = all[k * SURFACE_ROWS + i];
}

FN void surface_values(const equation *e, real t, const real *y, real *values) {
    real all[SOME_SWITCHES * SURFACE_ROWS] = {0};
    force_set force;
    force_at(e, t, force);
    model_surfaces(e->c, force, y, all);
    EACH (k, SWITCHES)
        values[k] = all[k * SURFACE_ROWS + SURFACE_VALUE];
}

FN real rounding_of(const real *surface, const real *y) {
    real size = splat(0);
    EACH (i, DIM)
        size += magnitude(surface[SURFACE_NORMAL + i] * y[i]);
    return size * splat(0x1p-49);
}

/* Of the steps that have `passed` a switch, those that end farther beyond it than rounding. */
FN mask overshoots(mask passed, const equation *e, real t, const real *y, const real *guards) {
    real all[SOME_SWITCHES * SURFACE_ROWS] = {0};
    mask beyond = unless(passed, passed);
    force_set force;
    if (!any_lane(passed))
        return passed;
    force_at(e, t, force);
    model_surfaces(e->c, force, y, all);
    EACH (k, SWITCHES)
        beyond = either(beyond, guards[k] < -rounding_of(all + k * SURFACE_ROWS, y) *
                                                magnitude(e->c[FIRST_SIDE + k]));
    return both(passed, beyond);
}

/* dg/dt along a slope. */
FN real approach(const real *surface, const real *slope) {
    return inner(DIM, surface + SURFACE_NORMAL, 1, slope, 1) + surface[SURFACE_DRIFT];
}

/* For an orbit on switch k. One that comes from a side goes on to the other, unless both push it
 * back. Any other leaves the way that it is pushed. */
FN real next_side(equation e, int k, real t, const real *y, const real *surface, mask may_stick) {
    real from = e.c[FIRST_SIDE + k], rates[2], slope[DIM];
    ROLLED
    for (int above = 0; above < 2; above++) {
        e.c[FIRST_SIDE + k] = splat(2 * above - 1);
        slope_at(&e, t, y, slope);
        rates[above] = approach(surface, slope);
    }
    mask sticks = both(both(may_stick, surface[SURFACE_SLIDES] > splat(0)),
                       both(rates[0] > splat(0), rates[1] < splat(0)));
    real pushed = choose(rates[0] + rates[1] < splat(0), splat(-1), splat(1));
    return choose(sticks, splat(0), choose(from == splat(0), pushed, -from));
}

/* The saltation matrix is 1 + (f+ - f-) grad(g) / (dg/dt before). `kick` is all of that but the
 * gradient. */
FN void leap(const real *normal, const real *kick, real kept, mask where, real *vector) {
    real ahead = inner(DIM, normal, 1, vector, 1) * kept;
    EACH (i, DIM)
        vector[i] = choose(where, FMA(kick[i], ahead, vector[i]), vector[i]);
}

FN void leap_neighbours(const job *j, const stored *block, mask where, const real *normal,
                        const real *kick, real side, neighbours *n) {
    real kept = choose(side == splat(0), splat(1 - LEFT_BY_STICKING), splat(1)), column[DIM];
    if (FEATURES & WITH_TWIN)
        leap(normal, kick, kept, where, n->twin);
    EACH_LINE (k, FEATURES & WITH_JACOBIAN ? TANGENTS : 0) {
        EACH (i, DIM)
            column[i] = n->jacobian[i * TANGENTS + k] * get(block, j->own.unit + i);
        leap(normal, kick, kept, where, column);
        EACH (i, DIM)
            n->jacobian[i * TANGENTS + k] = column[i] / get(block, j->own.unit + i);
    }
}

FN void take_side(const job *j, stored *block, mask where, equation *e, int k, real side, real t,
                  const real *y) {
    real guards[SOME_SWITCHES];
    e->c[FIRST_SIDE + k] = choose(where, side, e->c[FIRST_SIDE + k]);
    put_where(block, where, j->own.bracket + SLACKS + k, splat(0));
    guards_at(j, block, e, t, y, guards);
    put_where(block, where, j->own.bracket + SLACKS + k, larger(splat(0), guards[k] * splat(-2)));
}

FN void find_sides(const job *j, stored *block, mask where, equation *e, real t, const real *y,
                   const real *earlier);

/* A switch whose function jumps with another's side, as mod(t, 1) - 0.1 does, changes at the same
 * instant. Its old guard is then void. */
FN void take_side_with_dependents(const job *j, stored *block, mask where, equation *e, int k,
                                  real side, real t, const real *y, real *guards) {
    real earlier[SOME_SWITCHES], later[SOME_SWITCHES];
    surface_values(e, t, y, earlier);
    e->c[FIRST_SIDE + k] = choose(where, side, e->c[FIRST_SIDE + k]);
    find_sides(j, block, unless(where, side == splat(0)), e, t, y, earlier);
    surface_values(e, t, y, later);
    EACH (i, SWITCHES)
        guards[i] = choose(later[i] == earlier[i], guards[i], splat(0));
}

/* An event's guard may have jumped too. The next step is then the shortest, to meet it. */
FN void heed_failed_guards(const job *j, stored *block, mask where, const equation *e, real t,
                           const real *y) {
    real guards[SOME_SWITCHES] = {0};
    guards_at(j, block, e, t, y, guards);
    EACH (k, EVENTS)
        put_where(block, both(where, guards[k] < splat(0)), j->own.bracket + BRACKET_SPAN,
                  splat(TINY));
}

/* Changes the sides whose guards have failed at the end of a step, and with them the slope there.
 * An event is only armed again. */
FN void cross_switches(const job *j, stored *block, mask where, real *guards, equation *e, real t,
                       real h, real *y, real *slope, neighbours *n) {
    ROLLED
    for (int k = 0; k < SWITCHES; k++) {
        mask due = both(where, guards[k] < splat(0));
        if (!any_lane(due))
            continue;
        mask arrives = unless(due, e->c[FIRST_SIDE + k] == splat(0));
        real surface[SURFACE_ROWS], after[DIM], kick[DIM];
        surface_at(e, k, t, y, surface);
        real side = k < EVENTS ? splat(1) : next_side(*e, k, t, y, surface, arrives);
        real rate = approach(surface, slope);
        if (NESTED_SWITCHES)
            take_side_with_dependents(j, block, due, e, k, side, t, y, guards);
        e->c[FIRST_SIDE + k] = choose(due, side, e->c[FIRST_SIDE + k]);
        slope_at(e, t, y, after);
        arrives = unless(arrives, rate == splat(0));
        mask close = both(arrives, magnitude(surface[SURFACE_VALUE]) < magnitude(rate) * (h + h));
        EACH (i, DIM) { /* The step went on a little beyond the switch, at the old rates. */
            kick[i] = (after[i] - slope[i]) / rate;
            y[i] = choose(close, FMA(kick[i], surface[SURFACE_VALUE], y[i]), y[i]);
            slope[i] = choose(due, after[i], slope[i]);
        }
        take_side(j, block, due, e, k, side, t, y);
        leap_neighbours(j, block, arrives, surface + SURFACE_NORMAL, kick, side, n);
    }
}

/* The side of each switch that is no event, where its function differs from the `earlier` one. It
 * goes in order, since a switch may depend on the sides of those before it, and then once more for
 * those that the orbit is on. */
FN void find_sides(const job *j, stored *block, mask where, equation *e, real t, const real *y,
                   const real *earlier) {
    enum { OTHERS = SWITCHES - EVENTS };
    ROLLED
    for (int turn = 0; turn < 2 * OTHERS; turn++) {
        const int k = EVENTS + turn % AT_LEAST_ONE(OTHERS);
        real surface[SURFACE_ROWS];
        surface_at(e, k, t, y, surface);
        equation on = *e;
        on.c[FIRST_SIDE + k] = splat(0);
        real g = surface[SURFACE_VALUE], side = choose(g < splat(0), splat(-1), splat(1));
        if (turn >= OTHERS)
            side = choose(g == splat(0), next_side(on, k, t, y, surface, where), side);
        take_side(j, block, unless(where, g == earlier[k]), e, k, side, t, y);
    }
}

/* Whether it is on the surface, as far as rounding can tell. */
FN mask lies_on(const real *surface, const real *y, real blur) {
    return magnitude(surface[SURFACE_VALUE]) <= rounding_of(surface, y) + blur;
}

/* An event is armed unless its condition holds already. */
FN void start_switches(const job *j, stored *block, mask all, equation *e, real t, const real *y) {
    real surface[SURFACE_ROWS], none[SOME_SWITCHES];
    EACH (k, SWITCHES)
        e->c[FIRST_SIDE + k] = splat(1), none[k] = not_a_number();
    find_sides(j, block, all, e, t, y, none);
    ROLLED
    for (int k = 0; k < EVENTS; k++) {
        surface_at(e, k, t, y, surface);
        mask holds = unless(surface[SURFACE_VALUE] < splat(0), lies_on(surface, y, splat(0)));
        take_side(j, block, all, e, k, choose(holds, splat(-1), splat(1)), t, y);
    }
}

FN real switches_held(const equation *e) {
    real held = splat(0);
    EACH (k, SWITCHES)
        held += splat(1) - magnitude(e->c[FIRST_SIDE + k]);
    return held;
}

/* The size of what sliding cancels in each rate, and so leaves as rounding. */
FN void held_rates(const equation *e, real t, const real *y, const real *slope, real *held) {
    equation freed = *e;
    EACH (k, SWITCHES)
        freed.c[FIRST_SIDE + k] =
            choose(e->c[FIRST_SIDE + k] == splat(0), splat(1), e->c[FIRST_SIDE + k]);
    slope_at(&freed, t, y, held);
    EACH (i, DIM)
        held[i] = SWITCHES > 0 ? magnitude(held[i] - slope[i]) : splat(0);
}

/* The blend of the rates is known only for one switch at a time, unless they are independent. */
FN mask slides_on_several(const equation *e) {
    return switches_held(e) > splat(COUPLED_SWITCHES ? 1 : SWITCHES);
}

#endif
