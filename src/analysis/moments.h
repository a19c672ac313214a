/* The mean and the scatter of numbers that come one by one, by Welford's method. */
#pragma once

#include <math.h>

/* Starts out all zero. */
typedef struct {
    double count, mean;
    double squares; /* of the distances from the mean */
} moments;

static inline void moments_add(moments *m, double x) {
    const double excess = x - m->mean;
    m->mean += excess / ++m->count;
    m->squares += excess * (x - m->mean);
}

/* The sample's standard deviation; 0 for fewer than two numbers. */
static inline double moments_deviation(const moments *m) {
    return m->count > 1 ? sqrt(m->squares / (m->count - 1)) : 0;
}
