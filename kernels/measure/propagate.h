/* The matmul kernel: multiplies the windows' Jacobians onto each point's basis, which QR keeps
 * orthogonal, and onto the Jacobian of the period under way. It needs only the model's sizes.
 *
 * The basis has TANGENTS columns. A THIN model has no Jacobians: its integrator steps the basis
 * itself. */
#ifndef DUFFING_KERNELS_MEASURE_PROPAGATE_H
#define DUFFING_KERNELS_MEASURE_PROPAGATE_H

#include "kernels/job.h"
#include "kernels/math/growth.h"
#include "kernels/math/matmul.h"
#include "kernels/measure/clock.h"
#include "kernels/measure/indicators.h"

enum { BASIS_ENTRIES = DIM * TANGENTS };

FN void get_basis(const job *j, const stored *block, real *basis, real *doublings) {
    EACH_LINE (e, BASIS_ENTRIES)
        basis[e] = get(block, j->row.basis + e);
    get_rows(block, j->row.doublings, TANGENTS, doublings);
}

FN void put_basis(const job *j, stored *block, const real *basis, const real *doublings) {
    EACH_LINE (e, BASIS_ENTRIES)
        put(block, j->row.basis + e, basis[e]);
    put_rows(block, j->row.doublings, TANGENTS, doublings);
}

FN void multiply_onto(const real *left, real *right) {
    real product[DIM * DIM];
    matmul(DIM, left, right, product);
    EACH_LINE (e, DIM * DIM)
        right[e] = product[e];
}

FN void load_jacobian(const stored *from, long stride, real *jacobian) {
    EACH_LINE (e, DIM * DIM)
        jacobian[e] = load(from + e * stride);
}

FN void note_growth(const job *j, stored *block, int mark, const real *basis,
                    const real *doublings) {
    real largest = splat(0);
    EACH_LINE (column, TANGENTS) {
        real length = log_length(DIM, basis + column, TANGENTS, doublings[column]);
        if (mark == 0)
            put(block, j->row.origin + column, length);
        real growth = length - get(block, j->row.origin + column);
        put(block, j->row.growth + column, growth);
        largest = column == 0 ? growth : larger(largest, growth);
    }
    put(block, j->row.marks + mark, largest);
}

/* The first vector points where the twin does, so the two estimates can be compared closely. */
FN void start_basis(const job *j, stored *block) {
    real basis[BASIS_ENTRIES], doublings[TANGENTS];
    EACH_LINE (e, BASIS_ENTRIES)
        basis[e] = splat(generic_entry(e / TANGENTS, e % TANGENTS));
    EACH_LINE (column, TANGENTS)
        doublings[column] = splat(0);
    renew_basis(j, block, all_lanes(), splat(0), basis, doublings);
    put_basis(j, block, basis, doublings);
    note_growth(j, block, 0, basis, doublings);
}

/* The time that the window under way takes. */
FN real window_lapse(const job *j, const stored *block, int steps, const run_clock *clock) {
    if (!INDICATORS)
        return splat(0);
    const int left = steps - clock->window * j->window;
    return get(block, FLOW && clock->period < j->transient ? j->row.early_step : j->row.step) *
           splat(left < j->window ? left : j->window);
}

/* From what a window has made of a thin basis's columns. */
FN void keep_columns(const job *j, stored *block, real lapse, real (*columns)[DIM]) {
    real basis[BASIS_ENTRIES], doublings[TANGENTS];
    get_rows(block, j->row.doublings, TANGENTS, doublings);
    EACH_LINE (column, TANGENTS)
        EACH (i, DIM)
            basis[i * TANGENTS + column] = columns[column][i];
    renew_basis(j, block, all_lanes(), lapse, basis, doublings);
    put_basis(j, block, basis, doublings);
}

FN void note_kept_growth(const job *j, stored *block, int mark) {
    real basis[BASIS_ENTRIES], doublings[TANGENTS];
    get_basis(j, block, basis, doublings);
    note_growth(j, block, mark, basis, doublings);
}

FN void extend_cycle(const job *j, stored *block, const run_clock *clock, const real *jacobian) {
    const int age = j->periods - 1 - clock->period;
    if (age >= j->cycle)
        return;
    const int row = j->row.cycle + age * DIM * DIM;
    real product[DIM * DIM];
    if (clock->window == 0)
        set_identity(DIM, product);
    else
        get_matrix(DIM, block, row, product);
    multiply_onto(jacobian, product);
    put_matrix(DIM, block, row, product);
}

FN void propagate(const job *j, job_group group, stored *block, const job_slice *slice,
                  const stored *jacobians) {
    run_clock clock = clock_at(j, group.steps, slice);
    real y[DIM];
    get_rows(block, j->row.state, DIM, y);
    put_rows(block, j->row.echo, DIM, y);
    if (clock.count <= 0 || !any_alive(y[0]))
        return;
    real basis[DIM * DIM], doublings[DIM], jacobian[DIM * DIM], next[DIM * DIM];
    get_basis(j, block, basis, doublings);
    load_jacobian(jacobians, slice->stride, next);
    for (int w = 0; w < clock.count; w++) {
        EACH_LINE (e, DIM * DIM)
            jacobian[e] = next[e];
        if (w + 1 < clock.count) /* a window ahead, so that the load overlaps the QR */
            load_jacobian(jacobians + (w + 1) * slice->stride * DIM * DIM, slice->stride, next);
        multiply_onto(jacobian, basis);
        renew_basis(j, block, all_lanes(), window_lapse(j, block, group.steps, &clock), basis,
                    doublings);
        extend_cycle(j, block, &clock, jacobian);
        if (clock_tick(&clock) && clock.period == clock.mark_period) {
            note_growth(j, block, clock.mark, basis, doublings);
            aim_at_mark(j, &clock);
        }
    }
    put_basis(j, block, basis, doublings);
}

#endif
