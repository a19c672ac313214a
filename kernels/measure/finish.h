/* Reduces the close of a run to an amplitude, a period and a monodromy matrix, so that the sections
 * and Jacobians behind them need not travel to the host. */
#ifndef DUFFING_KERNELS_MEASURE_FINISH_H
#define DUFFING_KERNELS_MEASURE_FINISH_H

#include "kernels/job.h"
#include "kernels/measure/clock.h"
#include "kernels/measure/crossing.h"
#include "kernels/measure/peak.h"

/* The farthest that the orbit would get from its end in one step, at a few phases of the force. */
FN real closing_speed(const job *j, job_group group, const stored *block) {
    enum { PHASES = 5 };
    real c[AT_LEAST_ONE(COEFFICIENTS)], y[DIM], rates[RATES], speed = splat(0);
    get_rows(block, j->row.coefficients, COEFFICIENTS, c);
    get_rows(block, j->row.state, DIM, y);
    real h =
        FLOW ? enter_period(j, block, group.steps, splat(j->periods), c) : get(block, j->row.step);
    for (int phase = 0; phase < PHASES; phase++) {
        step_forces f;
        first_forces(c, table_of(j, group, 0), group.steps * phase / PHASES, &f);
        model_rates(c, f.at[NODES], y, rates);
        EACH (i, RATES)
            speed = larger(speed, larger(magnitude(rates[i]),
                                         SECOND_ORDER ? magnitude(y[(2 * i + 1) % DIM]) : speed));
    }
    return speed * h;
}

FN void finish(const job *j, job_group group, stored *block) {
    if (!any_alive(get(block, j->row.state)))
        return;
    if (FLOW)
        fill_sections(j, block, group.steps);
    real peak[PEAK_ROWS];
    get_rows(block, j->row.peak, PEAK_ROWS, peak);
    real amplitude = peak_height(get(block, j->row.step), peak);
    real speed = closing_speed(j, group, block);
    real none[DIM] = {0}, known = get(block, j->row.late_crossings);
    real period = period_of(j, block, none, amplitude, known,
                            speed * splat((double)group.steps * j->closing));
    put(block, j->row.amplitude, amplitude);
    put(block, j->row.speed, speed);
    put(block, j->row.period, period);
    if (FLOW)
        put(block, j->row.cycle_time, time_of_crossings(j, block, group.steps, period));
    if (!THIN && j->cycle > 0)
        put_monodromy(j, block, period);
}

#endif
