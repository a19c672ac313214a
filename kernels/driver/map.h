/* The loops of a map, as own.h wants them. An iteration is a period and a window, and the
 * neighbours are renewed in each, so the slicing changes no bit. */
#ifndef DUFFING_KERNELS_DRIVER_MAP_H
#define DUFFING_KERNELS_DRIVER_MAP_H

#include "kernels/measure/collapse.h"
#include "kernels/measure/recurrence.h"
#include "kernels/measure/sections.h"
#include "kernels/measure/tally_map.h"
#include "kernels/method/iteration.h"

enum { CHECK_SPACING = 256 }; /* iterations between two looks for orbits that are lost */

/* An orbit coming to rest is set to 0 before it sinks into subnormal numbers. */
#define NEGLIGIBLE BY_PRECISION(0x1p-1000, 0x1p-120)

/* An iteration waits for the one before, so a core needs other orbits to work on meanwhile. */
#if defined(LARGE_MATRICES)
enum { INTERLEAVED = 1 };
#else
enum {
    INTERLEAVED = MAX_INTERLEAVED == 1          ? 1
                  : FEATURES == 0 && !MEASURING ? 6
                  : DIM <= 2                    ? 3
                                                : 2
};
#endif

typedef struct {
    real c[AT_LEAST_ONE(COEFFICIENTS)], y[DIM];
    real twin[DIM], twin_doublings;
    real basis[BASIS_ENTRIES], doublings[TANGENTS];
    word scale_exponent, member;
    tally tally;
} orbit;

FN void load_orbit(const job *j, const stored *block, orbit *o) {
    get_rows(block, j->row.coefficients, COEFFICIENTS, o->c);
    get_rows(block, j->row.state, DIM, o->y);
    o->member = bits_of(get(block, j->row.member));
    if (FEATURES & WITH_TWIN) {
        get_rows(block, j->row.twin, DIM, o->twin);
        o->twin_doublings = get(block, j->row.twin_doublings);
        o->scale_exponent = exponent_of(get(block, j->row.scale));
    }
    if (FEATURES & WITH_JACOBIAN)
        get_basis(j, block, o->basis, o->doublings);
}

FN void save_orbit(const job *j, stored *block, const orbit *o) {
    put_rows(block, j->row.state, DIM, o->y);
    if (FEATURES & WITH_TWIN) {
        put_rows(block, j->row.twin, DIM, o->twin);
        put(block, j->row.twin_doublings, o->twin_doublings);
    }
    if (FEATURES & WITH_JACOBIAN)
        put_basis(j, block, o->basis, o->doublings);
}

FN void move_basis(const job *j, stored *block, const real *inputs, orbit *o) {
    map_columns(o->c, inputs, o->y, TANGENTS, o->basis);
    if (INDICATORS)
        note_lean(j, block, all_lanes(), o->basis, o->doublings);
    renew_columns(o->basis, o->doublings);
    if (INDICATORS)
        note_lengths(j, block, all_lanes(), splat(1), o->basis, o->doublings);
}

/* From y[n] to y[n + 1]. */
FN void iterate(const job *j, stored *block, int n, orbit *o) {
    input_set inputs;
    take_inputs(j, o->c, o->member, n, inputs);
    if (FEATURES & WITH_JACOBIAN)
        move_basis(j, block, inputs, o);
    model_rates(o->c, inputs, o->y, o->y);
    if (FEATURES & WITH_TWIN)
        model_rates(o->c, inputs, o->twin, o->twin);
    wrap_angles(j, o->y, FEATURES & WITH_TWIN, o->twin);
    if (FEATURES & WITH_TWIN)
        renew_twin(o->y, o->scale_exponent, o->twin, &o->twin_doublings);
    if (MEASURING && n >= j->transient)
        tally_state(j, block, o->c, n + 1, o->y, &o->tally);
}

FN stored *later_block(const job *j, stored *block, int groups) {
    return block + (long)groups * j->row.count * GROUP;
}

/* The inner loop. */
FN void iterate_groups(const job *j, stored *block, int count, int from, int to) {
    const int measured = MEASURING && from >= j->transient;
    orbit o[INTERLEAVED];
    EACH_UNROLLED (u, count, 8) {
        load_orbit(j, later_block(j, block, u), &o[u]);
        if (measured)
            open_tally(j, later_block(j, block, u), o[u].c, from, o[u].y, &o[u].tally);
    }
    for (int n = from; n < to; n++)
        EACH_UNROLLED (u, count, 8)
            iterate(j, later_block(j, block, u), n, &o[u]);
    EACH_UNROLLED (u, count, 8) {
        save_orbit(j, later_block(j, block, u), &o[u]);
        if (measured)
            close_tally(j, later_block(j, block, u), to, &o[u].tally);
    }
}

LONG_FN void advance(const job *j, stored *block, int count, int from, int to) {
    if (INTERLEAVED > 1 && count > 1)
        iterate_groups(j, block, INTERLEAVED, from, to);
    else
        iterate_groups(j, block, 1, from, to);
}

/* Goes over the iterations since the last look once more, to see when and how those orbits were
 * lost. */
RARE_FN void find_faults(const job *j, stored *block, mask lost, int until) {
    real c[AT_LEAST_ONE(COEFFICIENTS)], y[DIM];
    input_set inputs;
    get_rows(block, j->row.coefficients, COEFFICIENTS, c);
    get_rows(block, j->row.echo, DIM, y);
    for (int n = (until - 1) / CHECK_SPACING * CHECK_SPACING; n < until && any_lane(lost); n++) {
        mask far = no_lanes(), known = all_lanes();
        take_inputs(j, c, bits_of(get(block, j->row.member)), n, inputs);
        model_rates(c, inputs, y, y);
        wrap_angles(j, y, 0, y);
        EACH (i, DIM) {
            far = either(far, magnitude(y[i]) >= splat(ESCAPE_SIZE));
            known = both(known, is_number(y[i]));
        }
        mask fresh = unless(lost, unless(known, far));
        put_where(block, fresh, j->own.fault,
                  choose(far, splat(FAULT_ESCAPED), splat(FAULT_UNDEFINED)));
        put_where(block, fresh, j->own.reached, splat(n + 1));
        lost = unless(lost, fresh);
    }
}

/* Tells whether any orbit is left. */
FN int check_orbits(const job *j, stored *block, int n) {
    real y[DIM];
    const mask sound = get(block, j->own.fault) == splat(FAULT_NONE);
    mask within = sound;
    get_rows(block, j->row.state, DIM, y);
    EACH (i, DIM)
        within = both(within, magnitude(y[i]) < splat(ESCAPE_SIZE));
    if (RARELY(any_lane(unless(sound, within))))
        find_faults(j, block, unless(sound, within), n);
    EACH (i, DIM) {
        if (n % CHECK_SPACING == 0) {
            y[i] = choose(magnitude(y[i]) < splat(NEGLIGIBLE), splat(0), y[i]);
            put(block, j->row.echo + i, y[i]);
        }
        put(block, j->row.state + i, choose(within, y[i], not_a_number()));
    }
    return any_lane(within);
}

/* Of the iteration from y[n], which is in the block. */
LONG_FN void keep_jacobian(const job *j, stored *block, int n) {
    enum { SIDE = THIN ? 1 : DIM };
    real c[AT_LEAST_ONE(COEFFICIENTS)], y[DIM], jacobian[DIM * SIDE];
    input_set inputs;
    if (THIN || !(FEATURES & WITH_JACOBIAN))
        return;
    get_rows(block, j->row.coefficients, COEFFICIENTS, c);
    get_rows(block, j->row.state, DIM, y);
    take_inputs(j, c, bits_of(get(block, j->row.member)), n, inputs);
    set_identity(SIDE, jacobian);
    map_columns(c, inputs, y, SIDE, jacobian);
    put_matrix(SIDE, block, j->row.cycle + (j->periods - 1 - n) * DIM * DIM, jacobian);
}

/* Near the end of a part or of the run, where the block has y[n]. */
FN void keep_state(const job *j, stored *block, int n) {
    const int age = j->periods - n;
    real y[DIM];
    get_rows(block, j->row.state, DIM, y);
    if (age < j->sections)
        put_rows(block, j->row.sections + age * DIM, DIM, y);
    if (age < j->trajectory)
        put_rows(block, j->row.trajectory + (j->trajectory - 1 - age) * DIM, DIM, y);
    if (age < j->closing)
        put(block, j->row.amplitude, larger(get(block, j->row.amplitude), magnitude(y[0])));
    if (j->returns > 0 && j->end - n <= j->returns)
        look_for_return(0, j, block, j->end - n, y);
}

LONG_FN void note_mark(const job *j, stored *block, int mark) {
    real y[DIM], twin[DIM];
    if (FEATURES & WITH_TWIN) {
        get_rows(block, j->row.state, DIM, y);
        get_rows(block, j->row.twin, DIM, twin);
        note_twin_growth(j, block, mark, y, twin, get(block, j->row.twin_doublings));
    }
    if (FEATURES & WITH_JACOBIAN)
        note_kept_growth(j, block, mark);
}

FN int lesser(int a, int b) {
    return a < b ? a : b;
}

/* The first state that keep_state or keep_jacobian may want. */
FN int first_watched(const job *j) {
    const int kept = lesser(lesser(-j->sections, -j->trajectory), lesser(-j->closing, -j->cycle));
    return lesser(j->periods + kept, j->returns > 0 ? j->end - j->returns : j->periods);
}

FN int next_stop(const job *j, const run_clock *clock, int last) {
    const int n = clock->period, watched = first_watched(j);
    int stop = lesser(lesser(last, n < watched ? watched : n + 1),
                      (n / CHECK_SPACING + 1) * CHECK_SPACING);
    if (MEASURING)
        stop = lesser(stop, n < j->transient ? j->transient : batch_end(j, batch_of(j, n)));
    return FEATURES != 0 && clock->mark_period > 0 ? lesser(stop, clock->mark_period) : stop;
}

FN void integrate(const job *j, int group, stored *block, int count, const job_slice *slice) {
    run_clock clock = clock_at(j, 1, slice);
    const int last = clock.period + clock.count;
    (void)group;
    for (int alive = 1; alive && clock.period < last;) {
        const int from = clock.period, n = clock.period = next_stop(j, &clock, last);
        const int checks = n % CHECK_SPACING == 0 || n == j->end;
        for (int u = 0; u < count && j->periods - 1 - from < j->cycle; u++)
            keep_jacobian(j, later_block(j, block, u), from);
        advance(j, block, count, from, n);
        alive = !checks;
        for (int u = 0; u < count; u++) {
            stored *own = later_block(j, block, u);
            if (checks)
                alive |= check_orbits(j, own, n);
            if (n >= first_watched(j))
                keep_state(j, own, n);
            if (FEATURES != 0 && n == clock.mark_period)
                note_mark(j, own, clock.mark);
        }
        aim_at_mark(j, &clock);
    }
}

FN void start(const job *j, int group, stored *block) {
    real y[DIM];
    (void)group;
    get_rows(block, j->row.state, DIM, y);
    for (int row = j->row.inputs_end; row < j->row.closing; row++)
        put(block, row, splat(0));
    put_rows(block, j->row.echo, DIM, y);
    if (FEATURES & WITH_TWIN)
        start_twin(j, block, y);
    if (FEATURES & WITH_JACOBIAN)
        start_basis(j, block);
}

FN void finish(const job *j, int group, stored *block) {
    const real none[DIM] = {0};
    (void)group;
    if (!any_alive(get(block, j->row.state)))
        return;
    real period = period_of(j, block, none, get(block, j->row.amplitude), splat(0), splat(0));
    put(block, j->row.period, period);
    if (!THIN && (FEATURES & WITH_JACOBIAN) != 0 && j->cycle > 0)
        put_monodromy(j, block, period);
}

#endif
