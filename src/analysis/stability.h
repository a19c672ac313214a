/* Numbers derived from a monodromy matrix or a spectrum. */
#ifndef DUFFING_ANALYSIS_STABILITY_H
#define DUFFING_ANALYSIS_STABILITY_H

#include <complex.h>

/* The eigenvalues of a 2 x 2 matrix, the larger in modulus first. The determinant is passed in:
 * under strong damping the entries have too few digits to give it. */
void floquet_multipliers(double trace, double determinant, double complex multipliers[2]);

/* For n exponents, largest first. */
double kaplan_yorke_dimension(const double *spectrum, int n);

#endif
