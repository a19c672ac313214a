/* Power spectra, by Welch's method: Hann's window on segments that overlap by half or more. */
#pragma once

#include "base/failure.h"

enum {
    SPECTRUM_SEGMENT = 2048,
    SPECTRUM_BINS = SPECTRUM_SEGMENT / 2 + 1,
    SPECTRUM_SAMPLES = 4 * SPECTRUM_SEGMENT
};

/* Loads the FFT library, which nothing else needs. */
bool spectrum_prepare(failure *why);

/* The one-sided density at SPECTRUM_BINS even frequencies, from 0 to `highest`, which is the
 * samples' Nyquist frequency. Its sum times their spacing is the variance. NaN where it cannot be
 * had. */
void spectrum_of(const double *samples, int count, double highest, double *density);
