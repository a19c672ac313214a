/* The kernel for shots. A model header comes first. ENTRY names the set. */
#ifndef DUFFING_KERNELS_DRIVER_SHOT_CPU_H
#define DUFFING_KERNELS_DRIVER_SHOT_CPU_H

#include "kernels/driver/adaptive_attempt.h"
#include "kernels/shot.h"

/* Multipliers are to be about as good as the orbit, even where that stands still. */
#define TANGENT_SLACK 100  /* times the tolerance */
#define LEAST_SHARE 0.1    /* of its scale: a variable that passes through 0 counts as that large */
#define CROSSING_SLACK 300 /* times the tolerance, as a share of a step */
#define PEAK_PRECISION 1e-4 /* of a step: the height is then good to the square of that */
#define JUMP 1e-6           /* of a rate: a switch that changes it by less is a kink */

FN const shot_job *shot_of(const job *j) {
    return (const shot_job *)j;
}

FN real step_neighbours(const job *j, const stored *block, const orbit *o, const departure *from,
                        method_notes *notes, const arrival *to, const real *slope, real error,
                        neighbours *n) {
    const double stricter = TANGENT_TOLERANCE / (TANGENT_SLACK * j->tolerance);
    (void)slope;
    if (shot_of(j)->differentiates)
        return worse(error, step_jacobian(j, block, &o->e, from, notes, to, n) *
                                splat(stricter * stricter));
    set_identity(DIM, n->jacobian);
    return error;
}

/* Where the rates differ on the two sides of switch k, and the orbit has a say in meeting it. */
FN mask rates_jump(equation e, int k, real t, const real *y, const real *slope, const orbit *o) {
    real beyond[DIM], surface[SURFACE_ROWS], change[DIM];
    surface_at(&e, k, t, y, surface);
    e.c[FIRST_SIDE + k] = -e.c[FIRST_SIDE + k];
    slope_at(&e, t, y, beyond);
    EACH (i, DIM)
        change[i] = beyond[i] - slope[i];
    real speed = relative_length(o, slope) + splat(1) / o->stage.period;
    return both(relative_length(o, change) > speed * splat(JUMP),
                inner(DIM, surface + SURFACE_NORMAL, 1, surface + SURFACE_NORMAL, 1) > splat(0));
}

LONG_FN void count_leaps(const job *j, stored *block, mask where, real t, const real *y,
                         const real *slope, const orbit *o) {
    real guards[SOME_SWITCHES] = {0};
    mask leaps = unless(where, where);
    guards_at(j, block, &o->e, t, y, guards);
    ROLLED
    for (int k = 0; k < SWITCHES; k++) {
        real side = o->e.c[FIRST_SIDE + k];
        mask due = both(where, guards[k] < splat(0));
        if (any_lane(due))
            leaps =
                either(leaps, both(due, k < EVENTS ? side >= splat(0)
                                                   : either(side == splat(0),
                                                            rates_jump(o->e, k, t, y, slope, o))));
    }
    put_where(block, leaps, shot_of(j)->leaps, get(block, shot_of(j)->leaps) + splat(1));
    put(block, shot_of(j)->leapt, choose(leaps, splat(1), splat(0)));
}

FN void record(const job *j, stored *block, mask where, const departure *from, real t,
               const arrival *to, const real *slope, const orbit *o) {
    if (FLOW && shot_of(j)->keeps_crossings)
        record_crossing(j, block, where, &o->stage, &o->e, from,
                        section_at(&o->e, from->t, from->y), section_at(&o->e, t, to->y));
    if (shot_of(j)->measures)
        record_peak(j, block, where, &o->stage, &o->e, from, to->y[0], slope[0]);
    if (SWITCHES > 0)
        count_leaps(j, block, where, t, to->y, slope, o);
}

RARE_FN void log_step(const job *j, stored *block, mask where, const orbit *o) {
    const shot_job *s = shot_of(j);
    real row = FMA(o->accepted - splat(1), splat(LOG_STATE + DIM), splat(s->log));
    where = both(where, o->accepted <= splat(s->log_room));
    put_each(block, where, row + splat(LOG_POSITION), o->stage.first + o->t / o->stage.period);
    put_each(block, where, row + splat(LOG_LEAP),
             smaller(get(block, s->leapt) + switches_held(&o->e), splat(1)));
    EACH (i, DIM)
        put_each(block, where, row + splat(LOG_STATE + i), o->y[i]);
    real growth = splat(0);
    EACH_LINE (e, DIM * DIM)
        growth = larger(growth, magnitude(get(block, j->own.lap + e)) *
                                    get(block, j->row.greatest + e % DIM) /
                                    get(block, j->row.greatest + e / DIM));
    put_each(block, where, row + splat(LOG_GROWTH), growth);
    put_each(block, where, row + splat(LOG_SWELLING), get(block, s->swelling));
}

FN void extend_jacobian(const job *j, stored *block, mask where, const departure *from,
                        neighbours *n, const orbit *o) {
    real whole[DIM * DIM];
    if (SWITCHES > 0)
        hold_neighbours(j, block, where, &o->e, o->t, o->y, from->size, n);
    get_matrix(DIM, block, j->own.lap, whole);
    multiply_onto(n->jacobian, whole);
    EACH_LINE (entry, DIM * DIM)
        put_where(block, where, j->own.lap + entry, whole[entry]);
    real stiffness, trace;
    force_set force;
    force_at(&o->e, o->t, force);
    model_gauge(o->e.c, force, o->y, &stiffness, &trace);
    put_where(block, both(where, trace > splat(0)), shot_of(j)->swelling,
              FMA(trace, from->h, get(block, shot_of(j)->swelling)));
}

FN void move_neighbours(const job *j, stored *block, mask where, const departure *from,
                        neighbours *n, orbit *o) {
    const shot_job *s = shot_of(j);
    EACH (i, DIM) {
        put(block, s->least + i, smaller(get(block, s->least + i), o->y[i]));
        put(block, s->most + i, larger(get(block, s->most + i), o->y[i]));
    }
    if (s->differentiates)
        extend_jacobian(j, block, where, from, n, o);
    if (s->log_room > 0)
        log_step(j, block, where, o);
}

FN void aim_stage(const job *j, const stored *block, real first, orbit *o) {
    o->stage.first = first;
    o->stage.end = smaller(get(block, shot_of(j)->until) - first, splat(1)) * o->stage.period;
}

LONG_FN void pass_period(const job *j, stored *block, mask where, orbit *o) {
    real until = get(block, shot_of(j)->until), next = o->stage.first + splat(1), slope[DIM];
    real count = get(block, j->row.crossings);
    mask crosses = both(where, next <= until), goes_on = both(where, next < until);
    real row = row_of_crossing(j, count) + splat(KEPT_STATE);
    EACH (i, DIM)
        put_each(block, crosses, row + splat(i), o->y[i]);
    put_where(block, crosses, j->row.crossings, count + splat(1));
    aim_stage(j, block, choose(goes_on, next, o->stage.first), o);
    o->t = choose(goes_on, splat(0), o->t);
    slope_at(&o->e, o->t, o->y, slope);
    EACH (i, DIM)
        o->slope[i] = choose(goes_on, slope[i], o->slope[i]);
    o->running = unless(o->running, unless(where, goes_on));
}

FN void end_stage(const job *j, job_group group, stored *block, mask where, orbit *o) {
    (void)group;
    if (FLOW)
        o->running = unless(o->running, where);
    else
        pass_period(j, block, where, o);
}

RARE_FN void start_shot(const job *j, stored *block, orbit *o) {
    const shot_job *s = shot_of(j);
    real period = get(block, j->row.step), identity[DIM * DIM];
    get_rows(block, j->row.coefficients, COEFFICIENTS, o->e.c);
    get_rows(block, j->row.state, DIM, o->y);
    get_rows(block, j->row.greatest, DIM, o->greatest);
    o->e.phase_rate = FLOW ? splat(1) : splat(1) / period;
    o->stage.length = splat(1), o->stage.period = period;
    o->stage.longest = period * get(block, s->longest);
    aim_stage(j, block, splat(0), o);
    o->t = period * get(block, s->from), o->attempts = o->accepted = splat(0);
    o->proposal = smaller(o->stage.longest, get(block, j->own.proposal) * period);
    o->running = period > splat(0);
    start_switches(j, block, o->running, &o->e, o->t, o->y);
    find_relative_variables(j, block, o);
    slope_at(&o->e, o->t, o->y, o->slope);
    EACH (i, DIM) {
        o->absolute[i] = (splat(1) - get(block, j->own.relative + i)) *
                         splat(LEAST_SHARE * j->tolerance / ROUNDING);
        put(block, j->own.unit + i, splat(1));
    }
    put_rows(block, s->least, DIM, o->y);
    put_rows(block, s->most, DIM, o->y);
    set_identity(DIM, identity);
    put_matrix(DIM, block, j->own.lap, identity);
}

/* The state and the time of each crossing take the place of its step's. */
RARE_FN void finish_shot(const job *j, stored *block, orbit *o) {
    real y[DIM];
    put_rows(block, j->row.state, DIM, o->y);
    put_rows(block, j->own.slope, DIM, o->slope);
    put(block, j->own.attempts, o->attempts), put(block, j->own.accepted, o->accepted);
    put(block, j->own.reached, o->stage.first + o->t / o->stage.period);
    mask sound = get(block, j->own.fault) == splat(FAULT_NONE);
    mask turned = both(sound, get(block, j->own.peak_stage + PEAK_HEIGHT) > splat(0));
    find_zero(&o->e, block, turned, splat(j->own.peak_stage + PEAK_STEP), 1, PEAK_PRECISION, y);
    put_where(block, turned, j->row.amplitude,
              larger(get(block, j->row.amplitude), magnitude(y[0])));
    for (int k = 0; FLOW && shot_of(j)->keeps_crossings && k < j->sections; k++) {
        const int row = j->row.ring + k * KEPT_ROWS;
        mask made = both(sound, get(block, j->row.crossings) > splat(k));
        if (!any_lane(made))
            return;
        put(block, row + KEPT_TIME,
            find_zero(&o->e, block, made, splat(row), 0, CROSSING_SLACK * j->tolerance, y));
        put_rows(block, row + KEPT_STATE, DIM, y);
    }
}

#if !defined(PART) || PART == LOOP_PART
static void shoot(const job *j, int group, int wide, const job_slice *slice) {
    const shot_job *s = shot_of(j);
    stored *block = j->data;
    orbit o;
    (void)group, (void)wide, (void)slice;
    start_shot(j, block, &o);
    for (int k = 0; k < s->most_attempts && any_lane(o.running); k++) {
        attempt(j, (job_group){0}, block, &o);
        mask escapes = unless(o.running, o.running);
        EACH (i, DIM)
            escapes = either(escapes, magnitude(o.y[i]) >
                                          get(block, j->row.greatest + i) * splat(s->escape));
        end_early(j, block, both(o.running, escapes), splat(FAULT_ESCAPED), &o);
        o.running = both(o.running, get(block, j->row.crossings) < splat(s->most_crossings));
    }
    finish_shot(j, block, &o);
}

const cpu_kernels ENTRY = {.lanes = LANES, .run_slice = shoot};
#endif

#endif
