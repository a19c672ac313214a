/* What the methods share. A model header comes first. */
#ifndef DUFFING_KERNELS_METHOD_STEP_H
#define DUFFING_KERNELS_METHOD_STEP_H

#include "kernels/job.h"
#include "kernels/target/target.h"

enum { RATES = SECOND_ORDER ? DIM / 2 : DIM };

#define EACH_STAGE(i, count) EACH_UNROLLED (i, count, 12)

#if defined(ROLLED_COLUMNS) /* whose copies would take long to compile */
#define EACH_COLUMN EACH_LINE
#else
#define EACH_COLUMN EACH
#endif

/* C has no empty arrays. */
#define AT_LEAST_ONE(count) ((count) + ((count) == 0))

#if !defined(HAS_WHITE) /* see white.h */
enum { NOISES = 0 };
#define model_stream(k) 0
#endif

typedef real force_set[AT_LEAST_ONE(FORCES)];

/* An ORBIT leaves the states at which it took its rates behind. A TANGENT vector is stepped through
 * those, which makes the result the exact derivative of the orbit's step. */
typedef enum { ORBIT, TANGENT } motion;

/* Adds the rates at y to `sum`. */
FN void add_rates(motion kind, const real *c, const real *force, real *stage, const real *y,
                  real *sum) {
    if (kind == TANGENT) {
        model_add_tangent(c, force, stage, y, sum);
        return;
    }
    real rates[RATES];
    model_rates(c, force, y, rates);
    EACH (i, DIM)
        stage[i] = y[i];
    EACH (i, RATES)
        sum[i] += rates[i];
}

/* Adding to -0 changes no number, so the compiler leaves it out. */
FN void take_rates(motion kind, const real *c, const real *force, real *stage, const real *y,
                   real *rates) {
    EACH (i, RATES)
        rates[i] = splat(-0.0);
    add_rates(kind, c, force, stage, y, rates);
}

/* The derivative of the first variable. */
FN real first_slope(const real *c, const real *force, const real *y) {
    real rates[RATES];
    model_rates(c, force, y, rates);
    return SECOND_ORDER ? y[DIM > 1] : rates[0];
}

#endif
