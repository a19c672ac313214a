/* The method whose header the includer has named in METHOD, and the forces at its nodes. */
#ifndef DUFFING_KERNELS_METHOD_FORCES_H
#define DUFFING_KERNELS_METHOD_FORCES_H

#include METHOD

FN void method_step(motion kind, const real *c, const step_size *s, force_set *f,
                    real (*stages)[DIM], real *y) {
    EACH_STAGE (part, PARTS)
        method_part(part, kind, c, s, f, stages, y);
}

/* A step works on states in the method's own units. `to` may be `from`. */
FN void enter_method(const step_size *s, const real *from, real *to) {
    EACH (i, DIM)
        to[i] = SCALES_VELOCITIES && i % 2 ? held_velocity(s, from[i]) : from[i];
}

FN void leave_method(const step_size *s, const real *from, real *to) {
    EACH (i, DIM)
        to[i] = SCALES_VELOCITIES && i % 2 ? true_velocity(s, from[i]) : from[i];
}

typedef struct __attribute__((aligned(2 * sizeof(scalar)))) {
    scalar at[PITCH];
} wave_entry;

/* Wave w over step k is entry w * stride + k. Where a pointer cannot lead to either kind of memory,
 * a table that has been staged NEARBY needs one of its own. */
typedef struct {
    const IN_MEMORY wave_entry *first;
    int stride;
#if defined(NEARBY)
    const NEARBY wave_entry *nearby;
    int is_nearby;
#define ENTRY_OF(table, i) ((table).is_nearby ? (table).nearby[i] : (table).first[i])
#else
#define ENTRY_OF(table, i) (table).first[i]
#endif
} wave_table;

/* At the step's start, and then at each node. */
typedef struct {
    force_set at[NODES + 1];
} step_forces;

FN wave_table table_of(const job *j, job_group group, int doubled) {
    const int length = group.steps + TABLE_MARGIN;
    wave_table table = {(const IN_MEMORY wave_entry *)j->tables + group.table +
                            (doubled ? length : 0),
                        TABLES_PER_WAVE * length};
    return table;
}

/* Readies f for next_forces at `step`. */
FN void first_forces(const real *c, wave_table table, int step, step_forces *f) {
    real wave[AT_LEAST_ONE(WAVES)];
    EACH (w, WAVES)
        wave[w] = broadcast(ENTRY_OF(table, w * table.stride + step - 1).at[NODES - 1]);
    model_force(c, wave, f->at[NODES]);
}

/* Moves f on to `step`, which starts with the force that the last one ended with. */
FN void next_forces(const real *c, wave_table table, int step, step_forces *f) {
    real wave[NODES][AT_LEAST_ONE(WAVES)];
    EACH (w, WAVES) {
        const wave_entry entry = ENTRY_OF(table, w * table.stride + step);
        EACH (node, NODES)
            wave[node][w] = broadcast(entry.at[node]);
    }
    EACH (i, FORCES)
        f->at[0][i] = f->at[NODES][i];
    EACH (node, NODES)
        model_force(c, wave[node], f->at[node + 1]);
}

/* A flow's step and time in `period`, which may differ from lane to lane. */
FN real enter_period(const job *j, const stored *block, int steps, real period, real *c) {
    real early = get(block, j->row.early_step), late = get(block, j->row.step);
    real measured = period - splat(j->transient);
    real h = choose(measured < splat(0), early, late);
    if (READS_TIME) {
        real transient = early * splat((double)steps * j->transient);
        c[COEF_PERIOD % AT_LEAST_ONE(COEFFICIENTS)] = h * splat(steps);
        c[COEF_ORIGIN] = FMA(h * splat(steps), measured, transient);
    }
    return h;
}

#endif
