/* Henon's map on one core, in eight vectors of orbits, with nothing checked, kept or written.
 *     henon_loop POINTS ITERATIONS   prints the iterations a second, and the last point's x */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "widest.h"

enum { IN_FLIGHT = 8, TASK = IN_FLIGHT * LANES };

/* a falls from 1.4 to 0.2, where the orbit comes to rest. */
static void run_task(long first, long points, long iterations, double *ends) {
    real a[IN_FLIGHT], x[IN_FLIGHT] = {0}, y[IN_FLIGHT] = {0};
    for (long u = 0; u < IN_FLIGHT; u++)
        EACH (lane, LANES)
            LANE(a[u], lane) =
                1.4 - 1.2 * (double)(first + u * LANES + lane) / (double)(points - 1);
    for (long n = 0; n < iterations; n++)
        EACH_UNROLLED (u, IN_FLIGHT, 8) {
            const real next = FMA(-a[u], x[u] * x[u], y[u] + splat(1));
            y[u] = splat(0.3) * x[u], x[u] = next;
        }
    for (long u = 0; u < IN_FLIGHT; u++)
        store(ends + first + u * LANES, x[u]);
}

int main(int count, char **words) {
    const long asked = count == 3 ? strtol(words[1], NULL, 10) : 0;
    const long iterations = count == 3 ? strtol(words[2], NULL, 10) : 0;
    const long points = (asked + TASK - 1) / TASK * TASK;
    double *ends = points > 0 && iterations > 0 ? calloc((size_t)points, sizeof *ends) : NULL;
    if (!ends) {
        fputs("usage: henon_loop POINTS ITERATIONS\n", stderr);
        return 2;
    }
    const double began = omp_get_wtime();
    for (long first = 0; first < points; first += TASK)
        run_task(first, points, iterations, ends);
    printf("%.6g %.17g\n", (double)(points * iterations) / (omp_get_wtime() - began),
           ends[points - 1]);
    free(ends);
    return 0;
}
