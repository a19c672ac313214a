/* The kicks by which white noise enters a step, as functions for the kernels. */
#pragma once

#include <stdio.h>

#include "expr/lower.h"
#include "model/system.h"

/* What each noise adds to each variable, and to each entry of a tangent; as instructions. */
typedef struct {
    expression kicks[MAX_NOISES][MAX_DIM], changes[MAX_NOISES][MAX_DIM];
    expression stiffness; /* the square of a rate that the steps must resolve */
    bool multiplicative;
} noise_code;

void noise_lower(ode_system *s, lowering *l, noise_code *out);
void noise_write(ode_system *s, const noise_code *code, FILE *out);
