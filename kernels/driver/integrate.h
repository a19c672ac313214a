/* The integrator: takes groups through a slice of windows, and does what falls due on the way.
 * Everything it carries goes back into the group's block, so the slicing changes no bit. */
#ifndef DUFFING_KERNELS_DRIVER_INTEGRATE_H
#define DUFFING_KERNELS_DRIVER_INTEGRATE_H

#include "kernels/driver/advance.h"
#include "kernels/job.h"
#include "kernels/measure/clock.h"
#include "kernels/measure/probe.h"
#include "kernels/measure/propagate.h"
#include "kernels/measure/recurrence.h"
#include "kernels/measure/twin.h"

/* An orbit coming to rest would sink into subnormal numbers, which slow a CPU a hundredfold. It is
 * set to 0 this many bits below its scale. */
enum { NEGLIGIBLE_BITS = BY_PRECISION(300, 36) };

/* Groups with the same steps per period that run side by side. */
typedef struct {
    const job *j;
    job_group group;
    word scale_exponent[MAX_INTERLEAVED];
    real twin_doublings[MAX_INTERLEAVED];
    staging staged;
    int until_probe; /* windows */
    /* Of the period under way. */
    int sample_spacing; /* in steps; 0 if its trajectory is not kept */
    int watching;
    run_clock clock;
} integration;

FN int probes_all(const job *j) {
    return CAN_SETTLE && j->probes_all;
}

FN void set_step(int features, const integration *f, orbit *o) {
    const job *j = f->j;
    real h = FLOW ? enter_period(j, o->block, f->group.steps, splat(f->clock.period), o->c)
                  : get(o->block, j->row.step);
    o->s = make_step(o->c, h);
    if (NOISES > 0)
        o->root_half_step = SQRT(h * splat(0.5));
    if (features & WITH_NOISE) {
        real kick = SQRT(get(o->block, j->row.noise) * h);
        o->kick = SCALES_VELOCITIES ? held_velocity(&o->s, kick) : kick;
    }
}

FN void load_orbit(int features, integration *f, int u, orbit *o) {
    const job_rows *row = &f->j->row;
    const stored *block = o->block;
    get_rows(block, row->coefficients, COEFFICIENTS, o->c);
    set_step(features, f, o);
    get_rows(block, features & FOLLOWER ? row->echo : row->state, DIM, o->y);
    f->scale_exponent[u] = exponent_of(get(block, row->scale));
    f->twin_doublings[u] = splat(0);
    if (features & WITH_NOISE || NOISES > 0)
        o->member = bits_of(get(block, row->member));
    if (features & FOLLOWER)
        return;
    load_roughness(f->j, block, &o->rough);
    get_rows(block, row->peak, PEAK_ROWS, o->peak);
    if (FLOW) {
        o->crossings = get(block, row->crossings);
        o->late_crossings = get(block, row->late_crossings);
    }
    if (features & WITH_TWIN) {
        get_rows(block, row->twin, DIM, o->twin);
        f->twin_doublings[u] = get(block, row->twin_doublings);
    }
}

FN void save_orbit(int features, const integration *f, int u, const orbit *o) {
    const job_rows *row = &f->j->row;
    put_rows(o->block, row->state, DIM, o->y);
    save_roughness(f->j, o->block, &o->rough);
    put_rows(o->block, row->peak, PEAK_ROWS, o->peak);
    if (FLOW) {
        put(o->block, row->crossings, o->crossings);
        put(o->block, row->late_crossings, o->late_crossings);
    }
    if (features & WITH_TWIN) {
        put_rows(o->block, row->twin, DIM, o->twin);
        put(o->block, row->twin_doublings, f->twin_doublings[u]);
    }
}

FN void begin_period(int features, integration *f) {
    const job *j = f->j;
    const int left = features & FOLLOWER ? j->periods + 1 : j->periods - f->clock.period;
    f->sample_spacing = left <= j->trajectory ? f->group.steps / j->samples : 0;
    f->watching = left <= j->watched;
}

FN void take_sample(const integration *f, int step, const orbit *o) {
    const job *j = f->j;
    const int period = f->clock.period - (j->periods - j->trajectory);
    real y[DIM];
    leave_method(&o->s, o->y, y);
    put_rows(o->block,
             j->row.trajectory + (period * j->samples + step / f->sample_spacing - 1) * DIM, DIM,
             y);
}

FN int next_stop(int from, int to, int probed, int spacing) {
    const int stop = probed > from ? probed : to;
    const int sample = spacing ? (from / spacing + 1) * spacing : stop;
    return sample < stop ? sample : stop;
}

/* A window is cut at its probe and at the trajectory's samples. Most have neither. */
FN void run_window(int features, int interleaved, integration *f, int w, orbit *o) {
    const job *j = f->j;
    const int steps = f->group.steps, spacing = f->sample_spacing;
    const int from = f->clock.window * j->window;
    const int to = from + j->window < steps ? from + j->window : steps;
    stretch s = {j,
                 table_for_window(j, f->group, from, &f->staged),
                 from,
                 to,
                 f->clock.period,
                 START_BLOCKS + (unsigned long)f->clock.period * (unsigned)steps};
    const unsigned window = probes_all(j) ? 0 : f->clock.first + (unsigned)w;
    int probed = -1;
    if (!(features & FOLLOWER) && f->until_probe-- == 0) {
        probed = probe_step(window, from, to);
        f->until_probe = probes_all(j) ? 0 : windows_to_probe(window + 1);
    }
    const int eventful = probed >= 0 || spacing;
    do {
        if (eventful) {
            if (s.from == probed)
                EACH (u, interleaved)
                    probe(j, f->group, o[u].block, window, o[u].c, &o[u].s, s.from, o[u].y);
            s.to = next_stop(s.from, to, probed, spacing);
        }
        if (always_watching(features) || (!(features & FOLLOWER) && f->watching))
            advance(features | WATCHING, interleaved, &s, o);
        else
            advance(features, interleaved, &s, o);
        if (!eventful)
            return;
        if (spacing && s.to % spacing == 0)
            EACH (u, interleaved)
                take_sample(f, s.to, &o[u]);
        s.from = s.to;
    } while (s.from < to);
}

FN void tidy_state(int features, const integration *f, int u, orbit *o) {
    EACH (i, DIM) {
        mask negligible = exponent_of(o->y[i]) + NEGLIGIBLE_BITS < f->scale_exponent[u];
        o->y[i] = choose(negligible, splat(0), o->y[i]);
        if (HAS_ANGLES && f->j->angles >> i & 1) {
            real turns = turns_in(o->y[i]);
            o->y[i] = less_turns(o->y[i], turns);
            if (features & WITH_TWIN)
                o->twin[i] = less_turns(o->twin[i], turns);
        }
    }
}

FN void end_period(int features, const integration *f, int u, orbit *o) {
    const job *j = f->j;
    const int age = j->periods - f->clock.period;
    tidy_state(features, f, u, o);
    if (FLOW && (READS_TIME || f->clock.period == j->transient))
        set_step(features, f, o);
    if (features & FOLLOWER)
        return;
    if (CHECKED > 0 && j->roughest > 0)
        give_up_if_rough(j, &o->rough, o->y);
    if (!FLOW && age < j->sections)
        put_rows(o->block, j->row.sections + age * DIM, DIM, o->y);
    if (CAN_SETTLE && j->returns > 0 && j->end - f->clock.period <= j->returns)
        look_for_return(1, j, o->block, j->end - f->clock.period, o->y);
    if (age == j->closing) {
        reset_peak(o->y[0], o->peak);
        o->late_crossings = splat(0);
    }
    if (features & WITH_TWIN && f->clock.period == f->clock.mark_period)
        note_twin_growth(j, o->block, f->clock.mark, o->y, o->twin, f->twin_doublings[u]);
    if (THIN && features & WITH_JACOBIAN && f->clock.period == f->clock.mark_period)
        note_kept_growth(j, o->block, f->clock.mark);
}

FN void open_window(int features, const integration *f, int first_column, orbit *o) {
    const job *j = f->j;
    if (is_tallied(features))
        open_tally(j, o->block, f->group.steps, &f->clock, o->c, o->s.h, o->y, &o->tally);
    enter_method(&o->s, o->y, o->y);
    if (features & WITH_TWIN)
        enter_method(&o->s, o->twin, o->twin);
    EACH_COLUMN (column, columns_carried(features)) {
        EACH (i, DIM)
            o->tangent[column][i] = THIN ? get(o->block, j->row.basis + i * TANGENTS + column)
                                         : splat(first_column + column == i);
        enter_method(&o->s, o->tangent[column], o->tangent[column]);
    }
}

/* `jacobian` is the first entry of the first column that the orbit carries. */
FN void close_window(int features, integration *f, int u, orbit *o, stored *jacobian, long stride) {
    leave_method(&o->s, o->y, o->y);
    if (!(features & FOLLOWER))
        close_roughness(o->y, &o->rough);
    if (is_tallied(features))
        close_tally(f->j, o->block, f->group.steps, &f->clock, o->c, o->y, &o->tally);
    if (features & WITH_TWIN) {
        leave_method(&o->s, o->twin, o->twin);
        pull_back_twin(o->y, f->scale_exponent[u], o->twin, &f->twin_doublings[u]);
    }
    EACH_COLUMN (column, columns_carried(features)) {
        leave_method(&o->s, o->tangent[column], o->tangent[column]);
        EACH (i, THIN ? 0 : DIM)
            store(jacobian + (i * DIM + column) * stride, o->tangent[column][i]);
    }
    if (THIN && features & WITH_JACOBIAN)
        keep_columns(f->j, o->block, window_lapse(f->j, o->block, f->group.steps, &f->clock),
                     o->tangent);
}

/* `block` and `jacobians` belong to the first of `interleaved` neighbouring groups. `first_column`
 * is a follower's column, and otherwise 0. */
FN void integrate(int features, int interleaved, int first_column, const job *j, job_group group,
                  stored *block, const job_slice *slice, stored *jacobians) {
    integration f;
    orbit o[MAX_INTERLEAVED];
    int alive = 0;
    f.j = j, f.group = group, f.staged = nothing_staged();
    f.clock = clock_at(j, group.steps, slice);
    f.until_probe = probes_all(j) ? 0 : windows_to_probe(f.clock.first);
    EACH (u, interleaved) {
        o[u].block = block + (long)u * j->row.count * GROUP;
        load_orbit(features, &f, u, &o[u]);
        alive |= any_in_step(j, is_finite(o[u].y[0]));
    }
    if (!alive)
        return;
    begin_period(features, &f);
    for (int w = 0; w < f.clock.count; w++, jacobians += THIN ? 0 : slice->stride * DIM * DIM) {
        EACH (u, interleaved)
            open_window(features, &f, first_column, &o[u]);
        run_window(features, interleaved, &f, w, o);
        EACH (u, interleaved)
            close_window(features, &f, u, &o[u],
                         jacobians + first_column * slice->stride + u * GROUP, slice->stride);
        if (clock_tick(&f.clock)) {
            EACH (u, interleaved)
                end_period(features, &f, u, &o[u]);
            if (f.clock.period == f.clock.mark_period)
                aim_at_mark(j, &f.clock);
            begin_period(features, &f);
        }
    }
    EACH (u, features & FOLLOWER ? 0 : interleaved)
        save_orbit(features, &f, u, &o[u]);
}

#endif
