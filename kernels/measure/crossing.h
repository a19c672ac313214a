/* The sections of a flow. During the run, the state before each crossing goes into a ring. At the
 * end, those that are still there are stepped onto the surface. */
#ifndef DUFFING_KERNELS_MEASURE_CROSSING_H
#define DUFFING_KERNELS_MEASURE_CROSSING_H

#include "kernels/job.h"
#include "kernels/measure/sections.h"
#include "kernels/method/forces.h"

enum { RING_STEP = DIM, RING_PERIOD, RING_ROWS, SECANT_ROUNDS = 5 };

#define SHORTEST_PART BY_PRECISION(1e-15, 1e-7)

FN long ring_cell(const job *j, int crossing, int row, int lane) {
    return (j->row.ring + (long)(crossing % j->sections) * RING_ROWS + row) * GROUP + lane;
}

/* The count wraps at a whole number of rings, before a float would lose it. */
FN void note_crossing(const job *j, stored *block, mask crossed, const real *before, int step,
                      int period, real *count) {
    EACH (lane, LANES) {
        if (!LANE(crossed, lane))
            continue;
        stored *entry = block + ring_cell(j, (int)LANE(*count, lane), 0, lane);
        EACH (i, DIM)
            entry[i * GROUP] = LANE(before[i], lane);
        entry[RING_STEP * GROUP] = (scalar)step;
        entry[RING_PERIOD * GROUP] = (scalar)period;
    }
    real next = *count + splat(1), full = splat(2.0 * j->sections);
    *count = choose(crossed, choose(next == full, splat(j->sections), next), *count);
}

/* Takes y through the share s of its step, and gives the value of the section function there. */
LONG_FN real part_step(const real *c, real h, int steps, real step, real s, real *y) {
    step_forces f;
    real stages[STAGES][DIM], moved[DIM];
    EACH (node, NODES + 1) {
        real wave[AT_LEAST_ONE(WAVES)] = {FMA(s, splat(node_time(node)), step) / splat(steps)};
        model_force(c, wave, f.at[node]);
    }
    const step_size part = make_step(c, h * s);
    enter_method(&part, y, moved);
    method_step(ORBIT, c, &part, f.at, stages, moved);
    leave_method(&part, moved, moved);
    EACH (i, DIM)
        y[i] = choose(s > splat(SHORTEST_PART), moved[i], y[i]);
    return model_section(c, f.at[NODES], y);
}

/* By the secant method on the length of the step, so to the order of the method itself. Returns
 * the share of the step. */
FN real step_onto_section(const job *j, const stored *block, int steps, const real *entry,
                          real *y) {
    real c[AT_LEAST_ONE(COEFFICIENTS)], s = splat(0), last_s = s, last_g = s;
    get_rows(block, j->row.coefficients, COEFFICIENTS, c);
    real h = enter_period(j, block, steps, entry[RING_PERIOD], c);
    ROLLED
    for (int round = 0; round < 2 + SECANT_ROUNDS; round++) {
        EACH (i, DIM)
            y[i] = entry[i];
        real g = part_step(c, h, steps, entry[RING_STEP], s, y);
        real next = choose(g == last_g, s, s - g * (s - last_s) / (g - last_g));
        last_s = s, last_g = g;
        s = round == 0 ? splat(1) : smaller(splat(1), larger(splat(0), next));
    }
    return last_s;
}

/* The first row in the ring of the crossing that many before the last. */
FN real ring_row(const job *j, const stored *block, real age) {
    real number = get(block, j->row.crossings) - splat(1) - age;
    number = choose(number >= splat(j->sections), number - splat(j->sections), number);
    return FMA(number, splat(RING_ROWS), splat(j->row.ring));
}

/* Newest first, and NaN where the orbit has made no more. Their steps get their fractions. */
FN void fill_sections(const job *j, stored *block, int steps) {
    real count = get(block, j->row.crossings);
    for (int age = 0; age < j->sections; age++) {
        real entry[RING_ROWS], y[DIM], first = ring_row(j, block, splat(age));
        mask made = count > splat(age);
        EACH (row, RING_ROWS)
            entry[row] = get_each(block, made, first + splat(row));
        EACH (i, DIM)
            y[i] = splat(0);
        if (any_lane(made))
            put_each(block, made, first + splat(RING_STEP),
                     entry[RING_STEP] + step_onto_section(j, block, steps, entry, y));
        EACH (i, DIM)
            put(block, j->row.sections + age * DIM + i, choose(made, y[i], not_a_number()));
    }
}

/* How long the last `count` took. */
FN real time_of_crossings(const job *j, const stored *block, int steps, real count) {
    mask any = count > splat(0);
    real last = ring_row(j, block, splat(0)), first = ring_row(j, block, count), apart[2];
    EACH (k, 2)
        apart[k] = get_each(block, any, last + splat(RING_STEP + k)) -
                   get_each(block, any, first + splat(RING_STEP + k));
    return FMA(apart[1], splat(steps), apart[0]) * get(block, j->row.step);
}

#endif
