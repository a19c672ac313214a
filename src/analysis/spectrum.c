#include "analysis/spectrum.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/portable.h"

#define LIBRARY "libkissfft-float.so.131"

enum { FEWEST_SAMPLES = 16 };

/* KISS FFT's kiss_fftr_alloc and kiss_fftr. */
static void *(*fft_plan)(int size, int inverse, void *memory, size_t *bytes);
static void (*fft)(void *plan, const float *signal, float (*transform)[2]);

static double usual_window[SPECTRUM_SEGMENT];

static void make_window(int length, double *window) {
    for (int i = 0; i < length; i++) {
        double sine = 0, cosine = 0;
        same_sincos((i + 0.5) / length, &sine, &cosine);
        window[i] = 1 - cosine;
    }
}

static void load(void) {
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    *(void **)&fft_plan = library ? dlsym(library, "kiss_fftr_alloc") : NULL;
    *(void **)&fft = fft_plan ? dlsym(library, "kiss_fftr") : NULL;
    make_window(SPECTRUM_SEGMENT, usual_window);
}

bool spectrum_prepare(failure *why) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return fft ||
           FAIL(why, "--power needs KISS FFT, and " LIBRARY " cannot be loaded; on Debian or "
                     "Ubuntu, install libkissfft-float131");
}

/* In units of the deviation, which keeps a float in range. Each loses its own mean, and `between`
 * gets the variance of those. Returns the sum of what it has added. */
static double add_segments(void *plan, const double *samples, int count, double mean,
                           double deviation, double *density, double *between) {
    const int length = count < SPECTRUM_SEGMENT ? count : SPECTRUM_SEGMENT;
    const int later = (2 * (count - length) + length - 1) / length; /* segments */
    double own_window[SPECTRUM_SEGMENT], sum = 0;
    float signal[SPECTRUM_SEGMENT] = {0}, transform[SPECTRUM_BINS][2];
    if (length < SPECTRUM_SEGMENT)
        make_window(length, own_window);
    const double *window = length < SPECTRUM_SEGMENT ? own_window : usual_window;
    for (int segment = 0; segment <= later; segment++) {
        const double *own = samples + (later > 0 ? (count - length) * segment / later : 0);
        double level = 0;
        for (int i = 0; i < length; i++)
            level += (own[i] - mean) * window[i] / length;
        *between += level * level / (later + 1);
        for (int i = 0; i < length; i++)
            signal[i] = (float)((own[i] - mean - level) / deviation * window[i]);
        fft(plan, signal, transform);
        for (int k = 0; k < SPECTRUM_BINS; k++) {
            const double real = transform[k][0], imaginary = transform[k][1];
            const double power =
                (real * real + imaginary * imaginary) * (k % (SPECTRUM_BINS - 1) ? 2 : 1);
            density[k] += power, sum += power;
        }
    }
    return sum;
}

void spectrum_of(const double *samples, int count, double highest, double *density) {
    double mean = 0, variance = 0, between = 0;
    for (int i = 0; i < count; i++)
        mean += (samples[i] - samples[0]) / count;
    mean += count > 0 ? samples[0] : 0;
    for (int i = 0; i < count; i++)
        variance += (samples[i] - mean) * (samples[i] - mean) / count;
    void *plan = fft && count >= FEWEST_SAMPLES && isfinite(variance)
                     ? fft_plan(SPECTRUM_SEGMENT, 0, NULL, NULL)
                     : NULL;
    for (int k = 0; k < SPECTRUM_BINS; k++)
        density[k] = plan ? 0 : NAN;
    const double sum = plan && variance > 0 ? add_segments(plan, samples, count, mean,
                                                           sqrt(variance), density, &between)
                                            : 0;
    for (int k = 0; sum > 0 && k < SPECTRUM_BINS; k++)
        density[k] = (density[k] * fmax(variance - between, 0) / sum +
                      (k == 0 ? fmin(between, variance) : 0)) *
                     (SPECTRUM_BINS - 1) / highest;
    free(plan);
}
