/* A model's own white noise. Each of its noises kicks over half a step before the step, and again,
 * in the opposite order, after it. That symmetry keeps the kicks' weak order of 2, even where they
 * do not commute. */
#ifndef DUFFING_KERNELS_METHOD_WHITE_H
#define DUFFING_KERNELS_METHOD_WHITE_H

#include "kernels/math/random.h"
#include "kernels/method/forces.h"

/* For noise k, a model gives its stream, and adds its kick to the state, or the change of that to
 * dy. */
#if !defined(HAS_WHITE)
#define model_kick(k, c, force, draw, y) ((void)(c), (void)(force))
#define model_kick_change(k, c, force, draw, y, dy) ((void)0)
#endif

typedef struct {
    real normals[AT_LEAST_ONE(NOISES)][2];
    real root; /* of half the step */
} white_draws;

FN void draw_white(unsigned long seed, word member, unsigned long block, white_draws *d) {
    EACH_LINE (k, NOISES) {
        word words[4];
        philox(seed, member, block + ((unsigned long)model_stream(k) << STREAM_SHIFT), words);
        normal_pair(words, d->normals[k]);
    }
}

/* Of the orbit y, and of that many tangents along it. All are held in the method's units. */
FN void kick_white(int after, const real *c, const real *force, const step_size *s,
                   const white_draws *d, real *y, int columns, real (*tangents)[DIM]) {
    leave_method(s, y, y);
    EACH_COLUMN (column, columns)
        leave_method(s, tangents[column], tangents[column]);
    EACH_LINE (turn, NOISES) {
        const int k = after ? NOISES - 1 - turn : turn;
        const real draw[DRAW_ENTRIES] __attribute__((unused)) = {d->normals[k][after], d->root};
        EACH_COLUMN (column, columns)
            model_kick_change(k, c, force, draw, y, tangents[column]);
        model_kick(k, c, force, draw, y);
    }
    enter_method(s, y, y);
    EACH_COLUMN (column, columns)
        enter_method(s, tangents[column], tangents[column]);
}

#endif
