/* SALI and MEGNO, from the first two vectors of the basis. job.h explains their rows. */
#ifndef DUFFING_KERNELS_MEASURE_INDICATORS_H
#define DUFFING_KERNELS_MEASURE_INDICATORS_H

#include "kernels/job.h"
#include "kernels/math/functions.h"
#include "kernels/math/growth.h"

#if !defined(WITH_MEASURES)
enum { INDICATORS = 0 };
#endif

/* Before QR takes the first vector's share out of the second. */
FN void note_lean(const job *j, stored *block, mask where, const real *basis,
                  const real *doublings) {
    const int row = j->tally.indicators + SALI_LEAN, second = TANGENTS > 1;
    real share = inner(DIM, basis, TANGENTS, basis + second, TANGENTS) /
                 inner(DIM, basis, TANGENTS, basis, TANGENTS);
    put_where(
        block, where, row,
        FMA(share, typed_exp((doublings[second] - doublings[0]) * splat(LN2)), get(block, row)));
}

/* After QR, and that much later than the last time. The integrals are by the trapezoidal rule. */
FN void note_lengths(const job *j, stored *block, mask where, real lapse, const real *basis,
                     const real *doublings) {
    const int second = TANGENTS > 1;
    real v[INDICATOR_ROWS], length = log_length(DIM, basis, TANGENTS, doublings[0]);
    get_rows(block, j->tally.indicators, INDICATOR_ROWS, v);
    v[MEGNO_TIME] += lapse;
    v[MEGNO_LENGTH_SUM] = FMA(v[MEGNO_LENGTH] + length, lapse * splat(0.5), v[MEGNO_LENGTH_SUM]);
    real value = choose(v[MEGNO_TIME] > splat(0),
                        (length - v[MEGNO_LENGTH_SUM] / v[MEGNO_TIME]) * splat(2), splat(0));
    v[MEGNO_SUM] = FMA(v[MEGNO_VALUE] + value, lapse * splat(0.5), v[MEGNO_SUM]);
    v[MEGNO_LENGTH] = length, v[MEGNO_VALUE] = value;
    v[SALI_GAP] = log_length(DIM, basis + second, TANGENTS, doublings[second]) - length;
    EACH (k, INDICATOR_ROWS)
        put_where(block, where, j->tally.indicators + k, v[k]);
}

/* QR of the basis, which has moved on for that time. */
FN void renew_basis(const job *j, stored *block, mask where, real lapse, real *basis,
                    real *doublings) {
    if (INDICATORS)
        note_lean(j, block, both(where, lapse > splat(0)), basis, doublings);
    orthogonalise(DIM, TANGENTS, basis, doublings);
    if (INDICATORS)
        note_lengths(j, block, where, lapse, basis, doublings);
}

#endif
