/* The integrator: takes groups through a slice of windows, and does what falls due on the way.
 * Everything it carries goes back into the group's block, so the slicing changes no bit. */
#ifndef DUFFING_KERNELS_INTEGRATE_H
#define DUFFING_KERNELS_INTEGRATE_H

#include "advance.h"
#include "clock.h"
#include "job.h"
#include "probe.h"
#include "twin.h"

/* Groups with the same steps per period that run side by side. */
typedef struct {
    const job *j;
    double *block[MAX_IN_FLIGHT];
    word scale_exponent[MAX_IN_FLIGHT];
    real twin_doublings[MAX_IN_FLIGHT];
    wave_table table;
    int steps;
    run_clock clock;
} flight;

FN void load_orbit(int features, flight *f, int u, orbit *o) {
    const job_rows *row = &f->j->row;
    const double *block = f->block[u];
    get_rows(block, row->coefficients, COEFFICIENTS, o->c);
    o->s = make_step(get(block, row->step));
    get_rows(block, row->state, DIM, o->y);
    get_rows(block, row->peak, PEAK_ROWS, o->peak);
    if (features & WITH_TWIN) {
        get_rows(block, row->twin, DIM, o->twin);
        f->twin_doublings[u] = get(block, row->twin_doublings);
        f->scale_exponent[u] = exponent_of(get(block, row->scale));
    }
    if (features & WITH_NOISE) {
        o->kick = get(block, row->kick);
        o->member = word_from_real(get(block, row->member));
    }
}

FN void save_orbit(int features, const flight *f, int u, const orbit *o) {
    const job_rows *row = &f->j->row;
    put_rows(f->block[u], row->state, DIM, o->y);
    put_rows(f->block[u], row->peak, PEAK_ROWS, o->peak);
    if (features & WITH_TWIN) {
        put_rows(f->block[u], row->twin, DIM, o->twin);
        put(f->block[u], row->twin_doublings, f->twin_doublings[u]);
    }
}

/* A window is cut into stretches at its probe and at the trajectory's samples. */
FN void run_window(int features, int in_flight, const flight *f, long long window, orbit *o) {
    const job *j = f->j;
    const int from = f->clock.window * WINDOW;
    const int to = from + WINDOW < f->steps ? from + WINDOW : f->steps;
    const int probed = probe_step(window, from, to);
    const int periods_left = j->periods - f->clock.period;
    const int spacing = periods_left <= j->trajectory ? f->steps / j->samples : 0;
    const unsigned long long first_block =
        START_BLOCKS + (unsigned long long)f->clock.period * (unsigned)f->steps;
    for (int k = from, stop; k < to; k = stop) {
        if (k == probed)
            EACH (u, in_flight)
                probe(j, f->block[u], window, o[u].c, &o[u].s, f->table, k, o[u].y);
        stop = probed > k ? probed : to;
        if (spacing && (k / spacing + 1) * spacing < stop)
            stop = (k / spacing + 1) * spacing;
        if (features & WITH_NOISE || periods_left <= j->closing)
            advance(features | WITH_PEAK, in_flight, o, f->table, k, stop, j->seed, first_block);
        else
            advance(features, in_flight, o, f->table, k, stop, j->seed, first_block);
        if (spacing && stop % spacing == 0) {
            const int sample = (j->trajectory - periods_left) * j->samples + stop / spacing - 1;
            EACH (u, in_flight)
                put_rows(f->block[u], j->row.trajectory + sample * DIM, DIM, o[u].y);
        }
    }
}

FN void note_twin_growth(int features, const flight *f, int u, const orbit *o) {
    const job_rows *row = &f->j->row;
    const int mark = f->clock.mark;
    if (features & WITH_JACOBIAN && mark > 0 && mark < f->j->mark_count - 1)
        return;
    real length = twin_log_distance(o->y, o->twin, f->twin_doublings[u]);
    if (mark == 0)
        put(f->block[u], row->twin_origin, length);
    real growth = length - get(f->block[u], row->twin_origin);
    put(f->block[u], row->twin_growth, growth);
    if (!(features & WITH_JACOBIAN))
        put(f->block[u], row->marks + mark, growth);
}

FN void end_period(int features, const flight *f, int u, orbit *o) {
    const job *j = f->j;
    const int age = j->periods - f->clock.period;
    /* An orbit coming to rest would sink into subnormal numbers, which slow a CPU a hundredfold. */
    EACH (i, DIM)
        o->y[i] = choose(exponent_of(o->y[i]) < 1023 - 400, splat(0), o->y[i]);
    if (age < j->sections)
        put_rows(f->block[u], j->row.sections + age * DIM, DIM, o->y);
    if (age == j->closing)
        o->peak[PEAK_X] = o->y[0], o->peak[PEAK_V] = o->peak[PEAK_DV] = splat(0);
    if (features & WITH_TWIN && f->clock.period == f->clock.mark_period)
        note_twin_growth(features, f, u, o);
}

FN void emit_jacobian(const orbit *o, double *to, long long stride) {
    EACH (row, DIM)
        EACH (column, DIM)
            store(to + (row * DIM + column) * stride, o->tangent[column][row]);
}

/* `block` and `jacobians` belong to the first of `in_flight` neighbouring groups. */
FN void integrate(int features, int in_flight, const job *j, job_group group, double *block,
                  const job_slice *slice, double *jacobians) {
    flight f;
    orbit o[MAX_IN_FLIGHT];
    int alive = 0;
    f.j = j;
    f.table.first = j->tables + group.table, f.table.stride = group.steps + WAVE_MARGIN;
    f.steps = group.steps;
    f.clock = clock_at(j, group.steps, slice);
    EACH (u, in_flight) {
        f.block[u] = block + (long long)u * j->row.count * GROUP;
        alive |= any_alive(j, f.block[u]);
        load_orbit(features, &f, u, &o[u]);
    }
    if (!alive)
        return;
    for (int w = 0; w < f.clock.count; w++) {
        if (features & WITH_JACOBIAN)
            EACH (u, in_flight)
                EACH (e, DIM * DIM)
                    o[u].tangent[e / DIM][e % DIM] = splat(e / DIM == e % DIM);
        run_window(features, in_flight, &f, slice->first + w, o);
        EACH (u, in_flight) {
            if (features & WITH_TWIN)
                pull_back_twin(o[u].y, f.scale_exponent[u], o[u].twin, &f.twin_doublings[u]);
            if (features & WITH_JACOBIAN)
                emit_jacobian(&o[u], jacobians + w * slice->stride * DIM * DIM + u * GROUP,
                              slice->stride);
        }
        if (clock_tick(&f.clock)) {
            EACH (u, in_flight)
                end_period(features, &f, u, &o[u]);
            if (f.clock.period == f.clock.mark_period)
                aim_at_mark(j, &f.clock);
        }
    }
    EACH (u, in_flight)
        save_orbit(features, &f, u, &o[u]);
}

#endif
