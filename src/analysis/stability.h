/* Numbers derived from a monodromy matrix or a spectrum. */
#pragma once

#include "kernels/job.h"

/* The least stable first, and of a pair that with the positive imaginary part. */
typedef struct {
    double real[MAX_DIM], imaginary[MAX_DIM];
} multiplier_list;

/* All NaN. So are the others' where the matrix is not finite. */
void stability_unknown(int n, multiplier_list *out);

double stability_modulus(const multiplier_list *list, int k);

void stability_sort_multipliers(int n, multiplier_list *list);

void stability_of_equilibrium(int n, const double *jacobian, multiplier_list *out);

/* Under strong damping the entries have too few digits to give the least multiplier. It then comes
 * from the log of the determinant's size, unless that is NaN. */
void stability_of_cycle(int n, const double *monodromy, double log_determinant,
                        multiplier_list *out);

/* For n exponents, largest first. */
double kaplan_yorke_dimension(const double *spectrum, int n);
