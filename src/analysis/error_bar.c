#include "analysis/error_bar.h"

#include <math.h>

/* Twenty batches cannot tell a stronger correlation from a trend. */
#define MAX_CORRELATION 0.8

double error_bar(const double *growth, const double *time, int batches) {
    const double total = time[batches], mean = growth[batches] / total;
    double squares = 0, neighbours = 0, previous = 0;
    for (int b = 0; b < batches; b++) {
        const double excess = growth[b + 1] - growth[b] - mean * (time[b + 1] - time[b]);
        squares += excess * excess;
        neighbours += excess * previous;
        previous = excess;
    }
    /* An orbit that sticks near a torus for longer than a batch makes neighbouring batches alike.
     * Treated as an AR(1) series, they count for fewer. */
    const double correlation = neighbours > 0 ? fmin(neighbours / squares, MAX_CORRELATION) : 0;
    const double scatter =
        batches > 1 ? squares * batches / (batches - 1) : mean * total * mean * total;
    /* Where a run starts and ends on the orbit is worth about one e-fold, however long it is. */
    return sqrt(scatter * (1 + correlation) / (1 - correlation) + 1) / total;
}
