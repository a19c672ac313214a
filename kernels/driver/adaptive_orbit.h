/* An orbit under adaptive steps, and its way to and from its block. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_ORBIT_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_ORBIT_H

#include "kernels/measure/switching.h"

/* All that one vector of points keeps in registers. */
typedef struct {
    equation e;
    stage stage;
    real t, proposal;
    real y[DIM], slope[DIM];
    real greatest[DIM], absolute[DIM]; /* the latter is 0 for a relative variable, and else 1 */
    real attempts, accepted;
    real next_mark, watched_from; /* times within the stage */
    mask running;
} orbit;

FN real size_of(const orbit *o, int i, real y) {
    real size = larger(magnitude(y), o->greatest[i] * splat(LEAST_SIZE));
    return choose(size > splat(TINY * 0x1p60), size, splat(1));
}

/* A little early, which only costs a closer look. */
FN real time_before(const stage *s, real position) {
    return (position - s->first) * s->period * splat(1 - 1e-6);
}

FN void take_up_stage(const job *j, job_group group, const stored *block, real first, orbit *o) {
    const int watched = j->closing > j->trajectory ? j->closing : j->trajectory;
    o->stage = enter_stage(j, block, group, first, &o->e);
    o->watched_from = time_before(&o->stage, splat(j->periods - watched));
    if (FEATURES)
        o->next_mark = time_before(&o->stage, mark_at(j, get(block, j->own.next_mark)));
}

FN void load_orbit(const job *j, job_group group, const stored *block, orbit *o) {
    get_rows(block, j->row.coefficients, COEFFICIENTS, o->e.c);
    unpack_sides(get(block, j->own.sides), &o->e);
    take_up_stage(j, group, block, get(block, j->own.stage), o);
    o->t = get(block, j->own.time), o->proposal = get(block, j->own.proposal);
    o->attempts = get(block, j->own.attempts), o->accepted = get(block, j->own.accepted);
    o->running = get(block, j->own.progress) < splat(j->goal);
    get_rows(block, j->row.state, DIM, o->y);
    get_rows(block, j->own.slope, DIM, o->slope);
    get_rows(block, j->row.greatest, DIM, o->greatest);
    EACH (i, DIM)
        o->absolute[i] = splat(1) - get(block, j->own.relative + i);
}

FN void save_orbit(const job *j, stored *block, const orbit *o) {
    put(block, j->own.stage, o->stage.first), put(block, j->own.sides, pack_sides(&o->e));
    put(block, j->own.time, o->t), put(block, j->own.proposal, o->proposal);
    put(block, j->own.attempts, o->attempts), put(block, j->own.accepted, o->accepted);
    put_rows(block, j->row.state, DIM, o->y);
    put_rows(block, j->own.slope, DIM, o->slope);
    put(block, j->own.reached, position_in(&o->stage, o->t));
}

FN void end_early(const job *j, stored *block, mask where, real fault, orbit *o) {
    put_where(block, where, j->own.fault, fault);
    o->running = unless(o->running, where);
}

FN void give_up(const job *j, stored *block, mask where, real fault, orbit *o) {
    end_early(j, block, where, fault, o);
    EACH (i, DIM)
        o->y[i] = choose(where, not_a_number(), o->y[i]);
}

#endif
