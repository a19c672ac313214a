/* The standard error of a finite-time exponent, by the method of batch means. */
#pragma once

/* growth[b] is the logarithmic growth up to time[b], for b = 0 (where both are 0) to `batches`. */
double error_bar(const double *growth, const double *time, int batches);
