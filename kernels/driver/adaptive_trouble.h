/* Where adaptive steps get nowhere: at a singular point, or held back by stiffness. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_TROUBLE_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_TROUBLE_H

#include "kernels/driver/adaptive_orbit.h"
#include "kernels/measure/events.h"

#define HOP 0x1p-22 /* of the time in which the rates change: its square is below any tolerance */

/* An explicit method is stiff after so many stiff windows, if it has that many steps ahead. One in
 * which the orbit is ten times slower yet counts fourfold. */
#define STIFF_SPEED 3e-3 /* of a variable's size in a step */
#define STIFF_WINDOWS 64
#define STIFF_STEPS 3e4

FN mask all_finite(mask where, const real *vector) {
    EACH (i, DIM)
        where = both(where, is_finite(vector[i]));
    return where;
}

/* A little ahead in time, and beside the state by that share of each variable, or of 1 for a 0. */
FN void slope_beside(const orbit *o, real lead, real share, real *y, real *slope) {
    EACH (i, DIM)
        y[i] = FMA(choose(o->y[i] == splat(0), splat(1), magnitude(o->y[i])),
                   share * splat(generic_entry(i, 3)), o->y[i]);
    slope_at(&o->e, o->t + lead, y, slope);
}

/* At a removable 0/0, or where a root's slope is infinite, the rates are taken from close by for
 * one short step of Euler's. That must end within the domain, and the rates must not grow towards
 * the point as at a pole. Returns where the orbit has hopped to *t. */
FN mask hop(mask where, const orbit *o, real *t, real *y, real *slope) {
    real h = o->stage.longest * splat(HOP), share = splat(0x1p-104);
    real beside[DIM], near[DIM], far[DIM], stiffness, trace;
    ROLLED
    for (int round = 0; round < 16; round++) {
        slope_beside(o, h, share, beside, near);
        share = choose(all_finite(where, near), share, share * splat(16));
    }
    share *= splat(0x1p24); /* far enough from the point to have digits */
    slope_beside(o, h, share * splat(16), beside, far);
    slope_beside(o, h, share, beside, near);
    force_set force;
    force_at(&o->e, o->t + h, force);
    model_gauge(o->e.c, force, beside, &stiffness, &trace);
    h = larger(smaller(h, splat(HOP) / SQRT(stiffness)), o->t * splat(SHORTEST_STEP));
    *t = smaller(o->t + h, o->stage.end);
    EACH (i, DIM) {
        where = both(where, magnitude(near[i]) <= magnitude(far[i]) * splat(2));
        y[i] = FMA(near[i], *t - o->t, o->y[i]);
    }
    slope_at(&o->e, *t, y, slope);
    mask stays = where; /* on an equilibrium at that point */
    EACH (i, DIM)
        stays = both(stays, y[i] == o->y[i]);
    stays = unless(stays, all_finite(stays, slope));
    EACH (i, DIM)
        y[i] = choose(stays, beside[i], y[i]), slope[i] = choose(stays, near[i], slope[i]);
    return either(all_finite(where, slope), both(where, *t == o->stage.end));
}

FN void leave_neighbours_as_they_are(const job *j, const stored *block, mask where, const real *y,
                                     neighbours *n) {
    EACH (k, INTEGRALS) /* a hop is too short to count */
        n->survey.integrals[k] = choose(where, splat(0), n->survey.integrals[k]);
    EACH (i, FEATURES & WITH_TWIN ? DIM : 0)
        n->twin[i] = choose(where, get(block, j->row.twin + i) - y[i], n->twin[i]);
    EACH_LINE (e, FEATURES & WITH_JACOBIAN ? BASIS_ENTRIES : 0)
        n->jacobian[e] = choose(
            where, THIN ? get(block, j->row.basis + e) : splat(e % (DIM + 1) == 0), n->jacobian[e]);
}

FN void move_to(mask where, real end, const real *y, const real *rates, real *t, arrival *to,
                real *slope) {
    *t = choose(where, end, *t);
    EACH (i, DIM)
        to->y[i] = choose(where, y[i], to->y[i]), slope[i] = choose(where, rates[i], slope[i]);
}

/* An event may lie on the very edge of the domain, as a star's surface does. Returns where a step
 * of Euler's to *t, a few of the shortest, reaches one. */
FN mask reach_event(const job *j, const stored *block, mask where, const departure *from,
                    const orbit *o, real *t, real *y) {
    real guards[SOME_SWITCHES] = {0}, h = from->h * splat(64);
    *t = smaller(o->t + h, o->stage.end);
    EACH (i, DIM)
        y[i] = FMA(from->slope[i], h, from->y[i]);
    guards_at(j, block, &o->e, *t, y, guards);
    return events_due(all_finite(where, y), &o->e, guards);
}

/* For a step that fails although it is the shortest. An orbit that is outgrowing
 * all its past has escaped. Otherwise a step with a finite `error` is taken if it changes next to
 * nothing, as across a jump, and any other may become a hop. Returns where the orbit goes on. */
RARE_FN mask force_step(const job *j, stored *block, mask where, real error, departure *from,
                        real *t, arrival *to, real *slope, neighbours *n, orbit *o) {
    mask slight = both(where, is_finite(error)), outgrows = unless(where, where);
    EACH (i, DIM) {
        real change = magnitude(to->y[i] - from->y[i]), past = o->greatest[i];
        real gain = from->slope[i] * from->h / from->y[i];
        slight = both(slight, either(change <= past * splat(1e-6), past == splat(0)));
        mask grows = both(both(magnitude(from->y[i]) >= past * splat(0.5), is_finite(gain)),
                          gain > splat(1e-6));
        /* One that only sets out from 0 grows ever more slowly, for its size. */
        outgrows =
            either(outgrows,
                   unless(grows, both(is_finite(error), magnitude(slope[i] * from->h / to->y[i]) <
                                                            gain * splat(0.99))));
    }
    mask lost = unless(unless(where, is_finite(error)), outgrows), hops = lost;
    if (any_lane(lost)) {
        real end, y[DIM], rates[DIM];
        mask fires = reach_event(j, block, lost, from, o, &end, y);
        move_to(fires, end, y, from->slope, t, to, slope);
        hops = hop(unless(lost, fires), o, &end, y, rates);
        move_to(hops, end, y, rates, t, to, slope);
        hops = either(hops, fires);
        from->h = choose(both(hops, *t > from->t), *t - from->t, from->h);
        leave_neighbours_as_they_are(j, block, hops, from->y, n);
    }
    o->proposal = choose(where, from->h, o->proposal);
    give_up(j, block, unless(where, either(slight, hops)),
            choose(outgrows, splat(FAULT_ESCAPED),
                   choose(lost, splat(FAULT_UNDEFINED), splat(FAULT_STALLED))),
            o);
    return either(slight, hops);
}

/* The largest share of its variable's size. */
FN real relative_length(const orbit *o, const real *vector) {
    real length = splat(0);
    EACH (i, DIM)
        length = larger(length, magnitude(vector[i]) / size_of(o, i, o->y[i]));
    return length;
}

/* A window is stiff if the fastest rate of the linearised flow sets the step, while the orbit and
 * its leading neighbour hardly move in one. */
FN void shun_stiffness(const job *j, stored *block, const real *force, real stiffness, orbit *o) {
    real h = smaller(o->proposal, o->stage.longest), lead[DIM], moved[DIM];
    real speed = relative_length(o, o->slope) * h;
    mask stiff = both(both(stiffness * h * h > splat(0.1), h * splat(16) < o->stage.longest),
                      speed < splat(STIFF_SPEED));
    if (FEATURES) {
        EACH (i, DIM)
            lead[i] = FEATURES & WITH_JACOBIAN
                          ? get(block, j->row.basis + i * TANGENTS) * get(block, j->own.unit + i)
                          : get(block, j->row.twin + i) - o->y[i];
        tangent_at(&o->e, force, o->y, lead, moved);
        stiff = both(stiff, relative_length(o, moved) * h < relative_length(o, lead) * splat(0.02));
    }
    real count =
        get(block, j->own.stiff_windows) +
        choose(stiff, choose(speed < splat(STIFF_SPEED / 10), splat(4), splat(1)), splat(-2));
    real ahead = (splat(j->periods) - position_in(&o->stage, o->t)) * o->stage.period;
    put_where(block, o->running, j->own.stiff_windows, larger(count, splat(0)));
    give_up(j, block,
            both(o->running, both(count >= splat(STIFF_WINDOWS), ahead > h * splat(STIFF_STEPS))),
            splat(FAULT_STIFF), o);
}

#endif
