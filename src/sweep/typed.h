/* A typed equation behind model.h. */
#ifndef DUFFING_SWEEP_TYPED_H
#define DUFFING_SWEEP_TYPED_H

#include "equation/emit.h"
#include "sweep/plan.h"

struct typed_model {
    ode_system *system;
    struct {
        const value *values;
        const axis *axis; /* NULL unless it is swept */
        expression leaf;
    } constants[MAX_CONSTANTS];
    expression time, state[MAX_DIM]; /* the leaves */
    lowering lowered;
    emitted_model code;
    expression *coefficient_schedule, *rate_schedule;
};

/* Parses the equation, and ties its names to the settings. It fills in the plan's model, which
 * typed_free must release whatever the outcome. */
bool typed_bind(plan *p, failure *why);

/* Once the plan has its axes: checks what the equation claims, and writes its kernels' header. */
bool typed_prepare(plan *p, failure *why);

void typed_free(typed_model *t);

/* The value of every node behind the rates and the Jacobian. They last until this thread's next
 * call. */
const double *typed_evaluate(const typed_model *t, size_t index, const double *state, double time);

outlook typed_outlook(const recipe *r, const point *p);
void typed_coefficients(const typed_model *t, const point *p, double *coefficients);
void typed_traits(const recipe *r, const point *p, const outlook *o, const orbit_end *end,
                  motion_evidence *e);
int typed_instructions(const recipe *r, int features);

#endif
