/* One point of the sweep as a textbook has it: four slopes a step, and a sine for each time.
 * The same text serves the CPU and the GPU. */
#pragma once

#include <math.h>

#include "bench/sweep.h"
#include "kernels/math/growth.h"

FN double textbook_omega(size_t i, size_t points) {
    return LOWEST_OMEGA + (HIGHEST_OMEGA - LOWEST_OMEGA) * (double)i / (double)(points - 1);
}

/* The force is at the step's start, middle and end. */
FN void textbook_step(double *x, double *v, double h, const double force[3]) {
    const double x1 = *x, v1 = *v, a1 = force[0] - x1 * x1 * x1;
    const double x2 = x1 + h / 2 * v1, v2 = v1 + h / 2 * a1, a2 = force[1] - x2 * x2 * x2;
    const double x3 = x1 + h / 2 * v2, v3 = v1 + h / 2 * a2, a3 = force[1] - x3 * x3 * x3;
    const double x4 = x1 + h * v3, v4 = v1 + h * a3, a4 = force[2] - x4 * x4 * x4;
    *x += h / 6 * (v1 + 2 * v2 + 2 * v3 + v4);
    *v += h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
}

/* The twin starts in the kernels' direction, so that the exponents of short runs agree. */
FN answer textbook_point(double omega, int periods, int steps) {
    const double h = 2 * M_PI / omega / steps, gap = 1e-8;
    const double angle = atan2(generic_entry(1, 0), generic_entry(0, 0));
    double x = 0, v = 0, twin_x = gap * cos(angle), twin_v = gap * sin(angle), growth = 0;
    for (int period = 0; period < periods; period++) {
        for (int k = 0; k < steps; k++) {
            const double t = ((double)period * steps + k) * h;
            const double force[3] = {sin(omega * t), sin(omega * (t + h / 2)),
                                     sin(omega * (t + h))};
            textbook_step(&x, &v, h, force);
            textbook_step(&twin_x, &twin_v, h, force);
        }
        const double stretch = hypot(twin_x - x, twin_v - v) / gap;
        growth += log(stretch);
        twin_x = x + (twin_x - x) / stretch, twin_v = v + (twin_v - v) / stretch;
    }
    const answer end = {x, v, growth / (h * steps * periods)};
    return end;
}
