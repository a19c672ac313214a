/* The bare loop that the whole command is set against: RK4 on three vectors of orbits and their
 * twins, with nothing checked, kept or written.
 *     vector_loop POINTS PERIODS   prints the steps a second, and the last point's x */
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "widest.h"

enum { STEPS = 256, IN_FLIGHT = 3, TASK = IN_FLIGHT * LANES };

typedef struct {
    real h, h_2, hh_4, hh_2, hh_6, h_6;
} step_size;

typedef struct {
    real x, v, twin_x, twin_v, growth;
} pair;

static double force[2 * STEPS + 1];

/* Regrouped to 18 instructions. */
FN void rk4(real *x, real *v, const step_size *s, const double *f) {
    const real x1 = *x, x2 = FMA(s->h_2, *v, x1), xh = FMA(s->h, *v, x1);
    const real a1 = FMA(-(x1 * x1), x1, splat(f[0])), a2 = FMA(-(x2 * x2), x2, splat(f[1]));
    const real x3 = FMA(s->hh_4, a1, x2), x4 = FMA(s->hh_2, a2, xh);
    const real a3 = FMA(-(x3 * x3), x3, splat(f[1])), a4 = FMA(-(x4 * x4), x4, splat(f[2]));
    const real middle = a2 + a3, first_three = a1 + middle;
    *x = FMA(s->hh_6, first_three, xh);
    *v = FMA(s->h_6, a4, FMA(s->h_6, first_three + middle, *v));
}

FN void pull_back(pair *p, bool flush, double *logs) {
    const real dx = p->twin_x - p->x, dv = p->twin_v - p->v;
    const real stretch = SQRT(FMA(dx, dx, dv * dv)) * 1e8, inverse = 1.0 / stretch;
    p->twin_x = FMA(dx, inverse, p->x), p->twin_v = FMA(dv, inverse, p->v);
    p->growth *= stretch;
    if (flush) {
        EACH (lane, LANES)
            logs[lane] += log(LANE(p->growth, lane));
        p->growth = splat(1);
    }
}

static void run_task(long first, long points, long periods, double *ends, double *logs) {
    pair p[IN_FLIGHT];
    step_size s[IN_FLIGHT];
    for (long u = 0; u < IN_FLIGHT; u++) {
        real h;
        EACH (lane, LANES)
            LANE(h, lane) = 2 * M_PI / STEPS /
                            (0.1 + 2.9 * (double)(first + u * LANES + lane) / (double)(points - 1));
        s[u] = (step_size){h, h / 2, h * h / 4, h * h / 2, h * h / 6, h / 6};
        p[u] = (pair){.twin_x = splat(1e-8), .growth = splat(1)};
    }
    for (long period = 1; period <= periods; period++) {
        for (long k = 0; k < STEPS; k++)
            EACH (u, IN_FLIGHT) {
                rk4(&p[u].x, &p[u].v, &s[u], force + 2 * k);
                rk4(&p[u].twin_x, &p[u].twin_v, &s[u], force + 2 * k);
            }
        for (long u = 0; u < IN_FLIGHT; u++)
            pull_back(&p[u], period % 16 == 0 || period == periods, logs + first + u * LANES);
    }
    for (long u = 0; u < IN_FLIGHT; u++)
        store(ends + first + u * LANES, p[u].x);
}

int main(int count, char **words) {
    const long asked = count == 3 ? strtol(words[1], NULL, 10) : 0;
    const long periods = count == 3 ? strtol(words[2], NULL, 10) : 0;
    const long points = (asked + TASK - 1) / TASK * TASK;
    double *ends = points > 0 && periods > 0 ? calloc(2 * (size_t)points, sizeof *ends) : NULL;
    if (!ends) {
        fputs("usage: vector_loop POINTS PERIODS\n", stderr);
        return 2;
    }
    EACH (k, 2 * STEPS + 1)
        force[k] = sin(M_PI * k / STEPS);
    const double began = omp_get_wtime();
#pragma omp parallel for schedule(dynamic)
    for (long first = 0; first < points; first += TASK)
        run_task(first, points, periods, ends, ends + points);
    printf("%.6g %.17g\n", (double)(points * periods * STEPS) / (omp_get_wtime() - began),
           ends[points - 1]);
    free(ends);
    return 0;
}
