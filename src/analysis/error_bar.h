/* The standard error of a finite-time exponent, by the method of batch means. */
#ifndef DUFFING_ANALYSIS_ERROR_BAR_H
#define DUFFING_ANALYSIS_ERROR_BAR_H

/* growth[b] is the logarithmic growth up to time[b], for b = 0 (where both are 0) to `batches`. */
double error_bar(const double *growth, const double *time, int batches);

#endif
