/* The sweep that the benchmark times: x'' + x^3 = sin(omega t) from rest, with no transient. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define LOWEST_OMEGA 0.1
#define HIGHEST_OMEGA 3.0

enum { SWEEP_STEPS = 256 };

/* All zero is the twin alone, in doubles, at SWEEP_STEPS. */
typedef struct {
    bool both, single, automatic_steps;
} sweep_mode;

typedef struct {
    size_t points; /* at least 2 */
    int periods;
    sweep_mode mode;
} sweep;

typedef struct {
    double x, v, exponent;
} answer;

typedef struct {
    double steps;
    double kernel_seconds;
    double seconds; /* with the host's share of the work, and transfers */
} timing;
