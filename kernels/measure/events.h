/* Events. The side of one is 1 while it is armed, -1 while its condition holds, and 0 while the
 * orbit rests on the wall that it bounces off.
 *
 * A neighbour at the distance v meets the surface after the delay -grad(g) . v / (dg/dt). Moving it
 * on by that, through the reset R, and back by the same at the new rates is the saltation matrix:
 *
 *     v+ = dR/dy (v + f- delay) + dR/dt delay - f+ delay */
#ifndef DUFFING_KERNELS_MEASURE_EVENTS_H
#define DUFFING_KERNELS_MEASURE_EVENTS_H

#include "kernels/measure/switching.h"

#define LEFT_BY_RESET 0x1p-30 /* of a direction that it wipes out, for QR's sake */
#define LOWEST_BOUNCE 0x1p-42 /* as a share of the gap's scale */
#define TOUCHING 0x1p-24      /* likewise */

enum { SOME_EVENTS = AT_LEAST_ONE(EVENTS), CONTACT_ROWS = CONTACT_VECTORS + 3 * DIM };
enum { WALL_NORMAL = CONTACT_VECTORS, SPEED_GRADIENT = WALL_NORMAL + DIM };
enum { RECOIL = SPEED_GRADIENT + DIM };

/* What goes through an event: the orbit, and the twin and the Jacobian's columns in the variables'
 * own units, each followed by its delay. */
typedef struct {
    real t, y[DIM];
    real vectors[1 + TANGENTS][DIM + 1];
    real fired[SOME_EVENTS]; /* 1 or 0 */
} passage;

FN int carries(int vector) {
    return FEATURES & (vector == 0 ? WITH_TWIN : WITH_JACOBIAN);
}

FN void enter_passage(const job *j, const stored *block, const neighbours *n, const real *surface,
                      real per_rate, const real *slope, passage *p) {
    EACH_LINE (v, 1 + TANGENTS) {
        if (!carries(v))
            continue;
        real *own = p->vectors[v];
        EACH (i, DIM)
            own[i] = v == 0 ? n->twin[i]
                            : n->jacobian[i * TANGENTS + v - 1] * get(block, j->own.unit + i);
        own[DIM] = -inner(DIM, surface + SURFACE_NORMAL, 1, own, 1) * per_rate;
        EACH (i, DIM)
            own[i] = FMA(slope[i], own[DIM], own[i]);
    }
}

FN void leave_passage(const job *j, const stored *block, mask where, const passage *p,
                      const real *slope, neighbours *n) {
    EACH_LINE (v, 1 + TANGENTS)
        EACH (i, carries(v) ? DIM : 0) {
            real entry = FMA(-slope[i], p->vectors[v][DIM], p->vectors[v][i]);
            real *to = v == 0 ? &n->twin[i] : &n->jacobian[i * TANGENTS + v - 1];
            *to = choose(where, v == 0 ? entry : entry / get(block, j->own.unit + i), *to);
        }
}

FN void reset(mask where, const equation *e, int k, passage *p) {
    real all[SOME_EVENTS * DIM] = {0};
    force_set force;
    force_at(e, p->t, force);
    EACH_LINE (v, 1 + TANGENTS) {
        if (!carries(v))
            continue;
        real *own = p->vectors[v];
        model_reset_changes(e->c, force, p->y, own, all);
        EACH (i, DIM)
            own[i] = choose(where,
                            FMA(own[i] - all[k * DIM + i], splat(LEFT_BY_RESET), all[k * DIM + i]),
                            own[i]);
    }
    model_resets(e->c, force, p->y, all);
    EACH (i, DIM)
        p->y[i] = choose(where, all[k * DIM + i], p->y[i]);
}

/* Each event that is `due` fires, and so does any whose condition a reset makes true; but none
 * twice. Returns where one has stopped the run. */
FN mask fire_in_turn(const job *j, const stored *block, mask where, const real *due, equation *e,
                     passage *p) {
    mask stopped = unless(where, where);
    ROLLED
    for (int turn = 0; turn < EVENTS * EVENTS; turn++) {
        const int k = turn % SOME_EVENTS;
        real guards[SOME_SWITCHES] = {0};
        guards_at(j, block, e, p->t, p->y, guards);
        mask fires = both(both(unless(where, stopped), e->c[FIRST_SIDE + k] == splat(1)),
                          smaller(due[k], guards[k]) < splat(0));
        if (!any_lane(fires))
            continue;
        if (STOPS >> k & 1)
            stopped = either(stopped, fires);
        reset(fires, e, k, p);
        e->c[FIRST_SIDE + k] = choose(fires, splat(-1), e->c[FIRST_SIDE + k]);
        p->fired[k] = choose(fires, splat(1), p->fired[k]);
    }
    return stopped;
}

FN void contact_at(const equation *e, int k, real t, const real *y, real *contact) {
    real all[SOME_EVENTS * CONTACT_ROWS] = {0};
    force_set force;
    force_at(e, t, force);
    model_contacts(e->c, force, y, all);
    EACH (i, CONTACT_ROWS)
        contact[i] = all[k * CONTACT_ROWS + i];
}

/* Takes the share `taken` of a gap and a speed out of the vector. */
FN void lay_on_wall(const real *contact, mask where, real gap, real speed, double taken,
                    real *vector) {
    gap /= inner(DIM, contact + WALL_NORMAL, 1, contact + WALL_NORMAL, 1);
    EACH (i, DIM) {
        real excess = FMA(contact[WALL_NORMAL + i], gap, contact[RECOIL + i] * speed);
        vector[i] = choose(where, FMA(excess, splat(-taken), vector[i]), vector[i]);
    }
}

/* The orbit rests where it is pushed onto the wall, and its next flight would be too low or too
 * short to tell. Returns where it does. */
FN mask come_to_rest(const job *j, const stored *block, mask where, equation e, int k,
                     real resolution, passage *p) {
    real contact[CONTACT_ROWS], scale = splat(0);
    contact_at(&e, k, p->t, p->y, contact);
    EACH (i, DIM)
        scale = FMA(magnitude(contact[WALL_NORMAL + i]), get(block, j->row.greatest + i), scale);
    real load = -contact[CONTACT_PUSH], speed = contact[CONTACT_SPEED];
    real brief = resolution * splat(64), least = load * brief * brief;
    where = both(both(where, load > splat(0)),
                 both(speed * speed <= load * FMA(scale, splat(LOWEST_BOUNCE), least),
                      magnitude(contact[CONTACT_GAP]) <= FMA(scale, splat(TOUCHING), least)));
    if (!any_lane(where))
        return where;
    lay_on_wall(contact, where, contact[CONTACT_GAP], speed, 1, p->y);
    EACH_LINE (v, 1 + TANGENTS)
        if (carries(v))
            lay_on_wall(contact, both(where, p->fired[k] > splat(0)),
                        inner(DIM, contact + WALL_NORMAL, 1, p->vectors[v], 1),
                        inner(DIM, contact + SPEED_GRADIENT, 1, p->vectors[v], 1),
                        1 - LEFT_BY_STICKING, p->vectors[v]);
    return where;
}

/* An event that has fired is armed again if the orbit is off to where its condition fails. One that
 * was at rest may have been knocked off its wall, and any other's condition undone. `blur` is how
 * far the orbit had overshot. */
FN void rearm(const job *j, const stored *block, mask where, equation *e, const real *blur,
              real resolution, passage *p) {
    ROLLED
    for (int k = 0; k < EVENTS; k++) {
        real surface[SURFACE_ROWS], slope[DIM], side = e->c[FIRST_SIDE + k];
        mask fired = both(where, p->fired[k] > splat(0)), rested = both(where, side == splat(0));
        surface_at(e, k, p->t, p->y, surface);
        mask lapsed = both(unless(where, either(fired, rested)), surface[SURFACE_VALUE] > splat(0));
        e->c[FIRST_SIDE + k] = side = choose(lapsed, splat(1), side);
        if (!any_lane(either(fired, rested)))
            continue;
        slope_at(e, p->t, p->y, slope);
        real outward = choose(lies_on(surface, p->y, magnitude(blur[k]) * splat(2)),
                              approach(surface, slope), surface[SURFACE_VALUE]);
        side = choose(either(rested, both(fired, outward > splat(0))), splat(1), side);
        mask rests = come_to_rest(j, block, either(fired, rested), *e, k, resolution, p);
        e->c[FIRST_SIDE + k] = choose(rests, splat(0), side);
    }
}

FN void forget_along(const job *j, const stored *block, mask where, const real *normal,
                     const real *size, neighbours *n) {
    real kick[DIM];
    EACH (i, DIM)
        kick[i] = normal[i] * size[i] * size[i];
    real factor = splat(-1) / inner(DIM, kick, 1, normal, 1);
    EACH (i, DIM)
        kick[i] *= factor;
    leap_neighbours(j, block, both(where, is_finite(factor)), normal, kick, splat(0), n);
}

/* A neighbour of an orbit that slides or rests is held as well. What QR has left of it across the
 * surface would else count as a direction that is kept. */
FN void hold_neighbours(const job *j, const stored *block, mask where, const equation *e, real t,
                        const real *y, const real *size, neighbours *n) {
    ROLLED
    for (int k = 0; k < SWITCHES; k++) {
        mask held = both(where, e->c[FIRST_SIDE + k] == splat(0));
        if (!any_lane(held))
            continue;
        real rows[CONTACT_ROWS];
        if (k < EVENTS) {
            contact_at(e, k, t, y, rows);
            forget_along(j, block, held, rows + SPEED_GRADIENT, size, n);
        } else {
            surface_at(e, k, t, y, rows);
        }
        forget_along(j, block, held, rows + (k < EVENTS ? (int)WALL_NORMAL : (int)SURFACE_NORMAL),
                     size, n);
    }
}

/* Where any armed event's guard has failed. */
FN mask events_due(mask where, const equation *e, const real *guards) {
    mask due = unless(where, where);
    EACH (k, EVENTS)
        due = either(due, both(e->c[FIRST_SIDE + k] == splat(1), guards[k] < splat(0)));
    return both(where, due);
}

/* At the end of a step, which has gone on a little beyond the surface. That is made up for at the
 * new rates. Returns where the run has stopped. */
FN mask fire_events(const job *j, stored *block, mask where, const real *guards, equation *e,
                    real t, real resolution, real *y, const real *slope, neighbours *n) {
    real all[SOME_SWITCHES * SURFACE_ROWS] = {0}, values[SOME_SWITCHES], first[SURFACE_ROWS] = {0};
    passage p = {0};
    force_set force;
    force_at(e, t, force);
    model_surfaces(e->c, force, y, all);
    EACH (k, SWITCHES)
        values[k] = all[k * SURFACE_ROWS + SURFACE_VALUE];
    EACH (k, EVENTS)
        EACH (i, SURFACE_ROWS)
            first[i] = choose(both(e->c[FIRST_SIDE + k] == splat(1), guards[k] < splat(0)),
                              all[k * SURFACE_ROWS + i], first[i]);
    real rate = approach(first, slope);
    mask close = magnitude(first[SURFACE_VALUE]) < magnitude(rate) * resolution * splat(0x1p24);
    if (NESTED_SWITCHES) /* a margin that has jumped lies nowhere near its surface */
        close = both(close, rate < splat(0));
    real per_rate = choose(close, splat(1) / rate, splat(0));
    real late = first[SURFACE_VALUE] * per_rate, after[DIM];
    p.t = t - late;
    EACH (i, DIM)
        p.y[i] = FMA(-slope[i], late, y[i]);
    enter_passage(j, block, n, first, per_rate, slope, &p);
    mask stopped = fire_in_turn(j, block, where, guards, e, &p);
    find_sides(j, block, where, e, p.t, p.y, values);
    EACH (k, NESTED_SWITCHES ? EVENTS : 0)
        values[k] = choose(close, values[k], splat(0));
    rearm(j, block, unless(where, stopped), e, values, resolution, &p);
    slope_at(e, p.t, p.y, after);
    leave_passage(j, block, where, &p, after, n);
    EACH (i, DIM)
        y[i] = choose(where, choose(stopped, p.y[i], FMA(after[i], late, p.y[i])), y[i]);
    ROLLED
    for (int k = 0; k < EVENTS; k++)
        take_side(j, block, both(where, p.fired[k] > splat(0)), e, k, e->c[FIRST_SIDE + k], t, y);
    return stopped;
}

#endif
