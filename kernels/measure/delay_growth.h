/* The neighbours of a delay equation's orbit are whole histories, and lie in its ring. Their inner
 * product is that of the present values, and the mean of those at all the ring's entries. */
#ifndef DUFFING_KERNELS_MEASURE_DELAY_GROWTH_H
#define DUFFING_KERNELS_MEASURE_DELAY_GROWTH_H

#include "kernels/math/growth.h"
#include "kernels/method/history.h"

#define LEAST_SQUARE 1e-300

FN real inner_of_copies(const job *j, stored *block, long step, int a, int b) {
    real past = splat(0), present = splat(0);
    EACH_LINE (i, DIM) {
        const int first = 2 * (a * DIM + i), second = 2 * (b * DIM + i);
        for (int k = 0; k < j->past.length; k++)
            past = FMA(get(entry_at(j, block, k), first), get(entry_at(j, block, k), second), past);
        present = FMA(get(entry_at(j, block, step), first), get(entry_at(j, block, step), second),
                      present);
    }
    return FMA(past, splat(1.0 / j->past.length), present);
}

/* Copy a becomes `own` times itself, and `other` times copy b. */
FN void combine_copies(const job *j, stored *block, int a, real own, int b, real other) {
    for (int k = 0; k < j->past.length; k++) {
        stored *entry = entry_at(j, block, k);
        EACH (row, 2 * DIM)
            put(entry, 2 * a * DIM + row,
                FMA(own, get(entry, 2 * a * DIM + row), other * get(entry, 2 * b * DIM + row)));
    }
}

/* Gram and Schmidt's method for the tangents, while the twin stands alone. The rows of doublings
 * add up the natural logs of the lengths. */
LONG_FN void renew_copies(const job *j, stored *block, long step) {
    ROLLED
    for (int copy = 1; copy < COPIES; copy++) {
        const int row =
            copy < FIRST_TANGENT ? j->row.twin_doublings : j->row.doublings + copy - FIRST_TANGENT;
        for (int earlier = FIRST_TANGENT; earlier < copy; earlier++)
            combine_copies(j, block, copy, splat(1), earlier,
                           -inner_of_copies(j, block, step, copy, earlier));
        real square = inner_of_copies(j, block, step, copy, copy) + splat(LEAST_SQUARE);
        combine_copies(j, block, copy, splat(1) / SQRT(square), copy, splat(0));
        put(block, row,
            choose(is_finite(square), FMA(portable_log(square), splat(0.5), get(block, row)),
                   not_a_number()));
    }
}

/* Just after they are renewed. Where there are tangents, the marks are theirs. */
FN void note_growth(const job *j, stored *block, int mark) {
    real largest = splat(0);
    for (int copy = 1; copy < COPIES; copy++) {
        const int twin = copy < FIRST_TANGENT, column = copy - FIRST_TANGENT;
        const int origin = twin ? j->row.twin_origin : j->row.origin + column;
        real length = get(block, twin ? j->row.twin_doublings : j->row.doublings + column);
        if (mark == 0)
            put(block, origin, length);
        real growth = length - get(block, origin);
        put(block, twin ? j->row.twin_growth : j->row.growth + column, growth);
        largest = column <= 0 ? growth : larger(largest, growth);
    }
    put(block, j->row.marks + mark, largest);
}

/* Smooth histories that favour nothing. The twin starts as the first tangent does. */
RARE_FN void start_copies(const job *j, stored *block) {
    for (int k = 0; k < j->past.length; k++)
        for (int row = 0; row < COPIES * DIM; row++) {
            const int column = row / DIM <= FIRST_TANGENT ? 0 : row / DIM - FIRST_TANGENT;
            real sine, cosine;
            portable_sincos(splat((column + 0.25) * k / j->past.length), &sine, &cosine);
            put(entry_at(j, block, -k), 2 * row,
                row < DIM ? splat(0) : cosine * splat(generic_entry(row % DIM, column)));
            put(entry_at(j, block, -k), 2 * row + 1, splat(0));
        }
    if (FEATURES) {
        renew_copies(j, block, 0);
        note_growth(j, block, 0);
    }
}

#endif
