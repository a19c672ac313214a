/* Tangent vectors under a linear map, kept orthogonal as the kernels keep theirs. */
#pragma once

#include "analysis/matrix.h"

/* The vectors are the columns of `basis`. Each stands for itself times 2^doublings. */
typedef struct {
    int dimension, columns;
    double basis[MAX_ENTRIES], doublings[MAX_MATRIX_DIM];
} frame;

enum { MAX_SQUARINGS = 62 };

/* A matrix with its repeated squares, each of which stands for itself times 2^doublings. */
typedef struct {
    int dimension, known;
    double squares[MAX_SQUARINGS * MAX_ENTRIES], doublings[MAX_SQUARINGS];
} powers;

void powers_start(powers *p, int n, const double *matrix);

void frame_copy(frame *to, const frame *from);
void frame_map(frame *f, const double *matrix);

/* By that power of the matrix, which is below 2^MAX_SQUARINGS. */
void frame_repeat(frame *f, powers *p, long long count);

/* The natural log of a vector's length. */
double frame_length(const frame *f, int column);
