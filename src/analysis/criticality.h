/* How near a cycle or an equilibrium is to each kind of bifurcation. */
#pragma once

#include <stdbool.h>

#include "analysis/stability.h"

/* Each test is a product, and changes sign where one of its factors passes through 0:
 *
 *                    for multipliers    for eigenvalues
 *     TEST_FOLD      1 - m              l
 *     TEST_FLIP      1 + m
 *     TEST_PAIR      1 - m m'           l + l'          over all pairs
 *
 * A factor a enters as a / sqrt(1 + |a|^2), so that a large one counts for little. */
typedef enum { TEST_FOLD, TEST_FLIP, TEST_PAIR, TEST_COUNT } test_id;

typedef struct {
    int count; /* of multipliers */
    double test[TEST_COUNT];
    double nearest[TEST_COUNT]; /* the size of its least factor */
    double next_to_fold;        /* that of the second least, in TEST_FOLD */
    /* The real part of -(m - m')^2 for the pair with that factor: above 0 if they are conjugate. */
    double turning;
    double frequency;              /* the size of their imaginary parts */
    double growth[MAX_MATRIX_DIM]; /* |m| - 1 or the real part of l, least stable first */
    int unstable;                  /* how many of those are above 0 by more than their error */
} criticality;

/* `rate` is 0 for multipliers, and else the unit of the eigenvalues. */
void criticality_find(int count, const multiplier_list *list, double rate, criticality *out);
