/* The integrator with adaptive steps. Each lane goes at its own pace through its own stages, so
 * none waits for another before the end. A window is a number of attempted steps, after which all
 * that a lane carries could go back into its block: the slicing changes no bit. */
#ifndef DUFFING_KERNELS_DRIVER_ADAPTIVE_H
#define DUFFING_KERNELS_DRIVER_ADAPTIVE_H

#include "kernels/driver/adaptive_attempt.h"
#include "kernels/driver/adaptive_finish.h"
#include "kernels/measure/recurrence.h"

/* A lane stalls once it has made MOST_DEBT attempts more than its progress has earned. Those of a
 * window that gains next to nothing count many times. */
#define EARNED_IN_PERIOD 0x1p17
#define MOST_DEBT 0x1p21
#define NO_GAIN 0x1p-30 /* periods */
#define STANDSTILL_WEIGHT 64

enum { MOST_VARIABLES_NEAR = 4 }; /* so few lie within a step's order of each other */

#define FIRST_STEP 0x1p-8 /* of the longest */

LONG_FN void record_close(const job *j, stored *block, mask where, const departure *from, real t,
                          const arrival *to, const real *slope, const orbit *o) {
    const stage *s = &o->stage;
    mask late = both(where, position_in(s, t) > splat(j->periods - j->closing));
    record_samples(j, block, where, s, &o->e, from, t);
    record_peak(j, block, late, s, &o->e, from, to->y[0], slope[0]);
}

FN void record(const job *j, stored *block, mask where, const departure *from, real t,
               const arrival *to, const real *slope, const orbit *o) {
    if (FLOW)
        record_crossing(j, block, where, &o->stage, &o->e, from,
                        section_at(&o->e, from->t, from->y), section_at(&o->e, t, to->y));
    if (any_lane(both(where, t >= o->watched_from)))
        record_close(j, block, where, from, t, to, slope, o);
}

/* A window ends wherever a part may, so that the parts change no bit. */
RARE_FN void look_to_pause(const job *j, stored *block, mask where, real reached, orbit *o) {
    real size[DIM];
    EACH (i, DIM)
        size[i] = size_of(o, i, o->y[i]);
    if (j->returns > 0)
        note_return(0, j, block, where, splat(j->end) - reached, o->y, size);
    mask power_of_two = (bits_of(reached) & FRACTION_MASK) == 0;
    o->running = unless(o->running, both(both(where, power_of_two), reached >= splat(FIRST_PAUSE)));
}

LONG_FN void next_stage(const job *j, job_group group, stored *block, mask where, orbit *o) {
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

FN void end_stage(const job *j, job_group group, stored *block, mask where, orbit *o) {
    next_stage(j, group, block, where, o);
}

FN void move_neighbours(const job *j, stored *block, mask where, const departure *from,
                        neighbours *n, orbit *o) {
    if (SWITCHES > 0)
        hold_neighbours(j, block, where, &o->e, o->t, o->y, from->size, n);
    if (FEATURES & WITH_TWIN) {
        real size[DIM];
        EACH (i, DIM)
            size[i] = size_of(o, i, larger(magnitude(from->y[i]), magnitude(o->y[i])));
        keep_twin(j, block, where, o->y, from->size, size, n->twin);
    }
    if (FEATURES & WITH_JACOBIAN)
        advance_basis(j, block, where, &o->e, from, o->y, n->jacobian);
    real age = splat(j->periods - 1) - o->stage.first;
    mask closing = both(where, age < splat(j->cycle));
    if (FEATURES & WITH_JACOBIAN && !THIN && any_lane(closing))
        extend_lap(j, block, closing, both(closing, o->t == o->stage.end), age, n->jacobian);
    if (FEATURES != 0 && any_lane(both(where, o->t >= o->next_mark)))
        o->next_mark = time_before(&o->stage, note_marks(j, block, where, &o->stage, o->t, o->y));
}

FN real step_neighbours(const job *j, const stored *block, const orbit *o, const departure *from,
                        method_notes *notes, const arrival *to, const real *slope, real error,
                        neighbours *n) {
    if ((int)FEATURES == WITH_TWIN)
        error = worse(error, step_twin(j, block, &o->e, from, to, n));
    else if (FEATURES & WITH_TWIN)
        step_twin(j, block, &o->e, from, to, n);
    if (FEATURES & WITH_JACOBIAN)
        error = worse(error, THIN ? step_basis(j, block, &o->e, from, notes, to, n)
                                  : step_jacobian(j, block, &o->e, from, notes, to, n));
    if (FEATURES & WITH_JACOBIAN && FOR_STIFF && FLOW && !READS_TIME)
        hold_to_flow(j, block, &o->e, from, notes, to, slope, n->jacobian);
    return error;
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

/* Along a chain at rest, the far variables set out as high powers of the time, which no step gets
 * right to their own size. So the push is passed on from scale to scale. */
RARE_FN void spread_scales(const real *force, orbit *o) {
    real h = smaller(o->proposal, o->stage.longest), sizes[DIM], push[DIM];
    ROLLED
    for (int round = 0; round < DIM; round++) {
        mask spreads = no_lanes();
        EACH (i, DIM)
            sizes[i] =
                FMA(magnitude(o->slope[i]), h, o->greatest[i]) * splat(generic_entry(i, DIM));
        tangent_at(&o->e, force, o->y, sizes, push);
        real most = splat(0);
        EACH (i, DIM)
            most = larger(most, sizes[i]);
        EACH (i, DIM) {
            real reach = smaller(magnitude(push[i]) * h, most) * o->absolute[i];
            mask fresh = both(both(sizes[i] == splat(0), is_finite(push[i])), reach > splat(0));
            o->greatest[i] = choose(fresh, reach, o->greatest[i]), spreads = either(spreads, fresh);
        }
        if (!any_lane(spreads))
            return;
    }
}

/* `where` holds the lanes that were running as the window began. */
RARE_FN void end_window(const job *j, job_group group, stored *block, mask where, orbit *o) {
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

FN void integrate(const job *j, job_group group, stored *block, int windows) {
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

FN void start(const job *j, job_group group, stored *block) {
    for (int row = j->row.inputs_end; row < j->row.count; row++)
        put(block, row, splat(0));
    orbit o;
    real size[DIM], gap[DIM], lap[DIM * DIM];
    load_orbit(j, group, block, &o);
    start_switches(j, block, o.running, &o.e, splat(0), o.y);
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
    if ((int)DIM > (int)MOST_VARIABLES_NEAR)
        spread_scales(force, &o);
    put_rows(block, j->row.greatest, DIM, o.greatest);
    EACH (i, DIM)
        size[i] = size_of(&o, i, o.y[i]), gap[i] = splat(generic_entry(i, 0));
    if (FEATURES & WITH_TWIN)
        keep_twin(j, block, o.running, o.y, size, size, gap);
    if (FEATURES & WITH_JACOBIAN)
        start_basis(j, block);
    if (FEATURES & WITH_JACOBIAN && !THIN) {
        set_identity(DIM, lap);
        put_matrix(DIM, block, j->own.lap, lap);
    }
    if (FEATURES)
        note_marks(j, block, o.running, &o.stage, o.t, o.y);
    save_orbit(j, block, &o);
}

#endif
