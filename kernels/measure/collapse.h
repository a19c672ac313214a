/* Keeping a map's neighbours in range. Unlike a flow, a map can take a direction to exactly 0, as
 * at the top of the logistic parabola. That counts as shrinking it to the rounding of the state,
 * and a fresh direction takes its place. */
#ifndef DUFFING_KERNELS_MEASURE_COLLAPSE_H
#define DUFFING_KERNELS_MEASURE_COLLAPSE_H

#include "kernels/measure/propagate.h"
#include "kernels/measure/twin.h"

#define COLLAPSED BY_PRECISION(0x1p-53, 0x1p-24)

FN mask has_collapsed(const real *vector) {
    return largest_exponent(DIM, vector, 1) == 0;
}

FN void take_out_earlier(int column, const real *basis, const real *squares, real *vector) {
    EACH_LINE (k, column) {
        real share = inner(DIM, basis + k, TANGENTS, vector, 1) / squares[k];
        EACH (i, DIM)
            vector[i] = FMA(-share, basis[i * TANGENTS + k], vector[i]);
    }
}

/* As orthogonalise. */
FN void renew_columns(real *basis, real *doublings) {
    real squares[TANGENTS], own[DIM], fresh[DIM];
    EACH_LINE (column, TANGENTS) {
        EACH (i, DIM)
            own[i] = basis[i * TANGENTS + column];
        take_out_earlier(column, basis, squares, own);
        mask gone = has_collapsed(own);
        if (RARELY(any_lane(gone))) {
            EACH (i, DIM)
                fresh[i] = splat(COLLAPSED * generic_entry(i, column));
            take_out_earlier(column, basis, squares, fresh);
            EACH (i, DIM)
                own[i] = choose(gone, fresh[i], own[i]);
        }
        real factor = rescaling(DIM, own, 1, splat_word(BIAS), doublings + column);
        EACH (i, DIM)
            basis[i * TANGENTS + column] = own[i] *= factor;
        squares[column] = inner(DIM, own, 1, own, 1);
    }
}

/* As pull_back_twin. */
FN void renew_twin(const real *y, word scale_exponent, real *twin, real *doublings) {
    real gap[DIM];
    EACH (i, DIM)
        gap[i] = twin[i] - y[i];
    const word aim = twin_exponent(y, scale_exponent);
    mask gone = has_collapsed(gap);
    if (RARELY(any_lane(gone)))
        EACH (i, DIM)
            gap[i] = choose(gone,
                            from_exponent(aim + TWIN_BITS) * splat(COLLAPSED * generic_entry(i, 0)),
                            gap[i]);
    real factor = rescaling(DIM, gap, 1, aim, doublings);
    EACH (i, DIM)
        twin[i] = FMA(gap[i], factor, y[i]);
}

#endif
