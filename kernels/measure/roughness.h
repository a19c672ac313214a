/* The check of every fixed step, which sees what the probes' samples miss. RK4's last stage is a
 * guess at the step's end, of the second order. Where the motion is smooth it is off by about
 * (h rate)^3 / 12 of a variable's size, and at a kink or a jump by as much as the step itself errs.
 * Of an oscillator, the velocity alone tells. */
#ifndef DUFFING_KERNELS_MEASURE_ROUGHNESS_H
#define DUFFING_KERNELS_MEASURE_ROUGHNESS_H

#include "kernels/method/forces.h"

enum { CHECKED = CHECKS_EVERY_STEP && GUESSES_END ? DIM : 0 }; /* variables */

typedef struct {
    real sum[DIM]; /* of the squared defects, over the window so far */
    real worst[DIM], greatest[DIM];
} roughness;

FN void note_defect(const step_size *s, const real *guess, const real *y, roughness *r) {
    EACH (i, CHECKED) {
        if (SECOND_ORDER && i % 2 == 0)
            continue;
        real defect = defect_of(s, guess[i], y[i]);
        r->sum[i] = FMA(defect, defect, r->sum[i]);
    }
}

FN void load_roughness(const job *j, const stored *block, roughness *r) {
    get_rows(block, j->row.roughness, CHECKED, r->worst);
    get_rows(block, j->row.greatest, CHECKED, r->greatest);
    EACH (i, CHECKED)
        r->sum[i] = splat(0);
}

FN void save_roughness(const job *j, stored *block, const roughness *r) {
    put_rows(block, j->row.roughness, CHECKED, r->worst);
    put_rows(block, j->row.greatest, CHECKED, r->greatest);
}

/* A window that ends in NaN is left out, so that the rows tell how the orbit was before. */
FN void close_roughness(const real *y, roughness *r) {
    EACH (i, CHECKED) {
        r->greatest[i] = larger(r->greatest[i], magnitude(y[i]));
        r->worst[i] = larger(r->worst[i], r->sum[i]);
        r->sum[i] = splat(0);
    }
}

/* Ends the orbits that another method is to take over. */
FN void give_up_if_rough(const job *j, const roughness *r, real *y) {
    mask rough = no_lanes();
    EACH (i, CHECKED) {
        real limit = r->greatest[i] * splat(j->roughest);
        rough = either(rough, r->worst[i] > limit * limit);
    }
    EACH (i, DIM)
        y[i] = choose(rough, not_a_number(), y[i]);
}

#endif
