/* What a model's header has for its delays: see kernels/method/history.h. */
#pragma once

#include <stdio.h>

#include "expr/lower.h"
#include "model/system.h"

/* As instructions. */
typedef struct {
    expression delays[MAX_DELAYS], history[MAX_DIM], own_slopes[MAX_DIM];
} delay_code;

void delay_code_lower(ode_system *s, lowering *l, delay_code *out);
void delay_code_write(ode_system *s, const delay_code *code, FILE *out);
