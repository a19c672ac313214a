/* A map, y[n+1] = f(n, y[n]). The model's rates are f itself. */
#ifndef DUFFING_KERNELS_METHOD_ITERATION_H
#define DUFFING_KERNELS_METHOD_ITERATION_H

#include "kernels/math/elementary.h"
#include "kernels/math/random.h"
#include "kernels/method/step.h"

/* What f has that does not hang on the state: the forces, and then a normal for each noise. */
typedef real input_set[AT_LEAST_ONE(FORCES + NOISES)];

FN void take_inputs(const job *j, real *c, word member, int n, real *inputs) {
    const real wave[AT_LEAST_ONE(WAVES)] = {0};
    if (READS_TIME)
        c[COEF_ORIGIN] = splat(n);
    model_force(c, wave, inputs);
    EACH_LINE (k, NOISES) {
        word words[4];
        real normals[2];
        philox(j->seed, member,
               START_BLOCKS + (unsigned)n + ((unsigned long)model_stream(k) << STREAM_SHIFT),
               words);
        normal_pair(words, normals);
        inputs[FORCES + k] = normals[0];
    }
}

/* The columns of a row-major matrix, each multiplied by the Jacobian at y. */
FN void map_columns(const real *c, const real *inputs, const real *y, int count, real *matrix) {
    EACH_COLUMN (column, count) {
        real before[DIM], after[DIM];
        EACH (i, DIM)
            before[i] = matrix[i * count + column], after[i] = splat(-0.0);
        model_add_tangent(c, inputs, y, before, after);
        EACH (i, DIM)
            matrix[i * count + column] = after[i];
    }
}

/* Brings the angles back into [-pi, pi], and those of a twin by the same turns. */
FN void wrap_angles(const job *j, real *y, int with_twin, real *twin) {
    EACH (i, HAS_ANGLES ? DIM : 0)
        if (j->angles >> i & 1) {
            real turns = turns_in(y[i]);
            y[i] = less_turns(y[i], turns);
            if (with_twin)
                twin[i] = less_turns(twin[i], turns);
        }
}

#endif
