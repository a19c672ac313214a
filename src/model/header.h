/* Writes a system as a model header for the kernels. kernels/model/duffing.h shows the form. */
#pragma once

#include "expr/lower.h"
#include "model/measure_code.h"
#include "model/switches.h"

typedef struct {
    ode_system *system;
    bool splitting; /* the damping is to stand apart from the rates */
    bool flow, has_angles, section_wraps;
    int tangents;
    bool thin;
    expression section;
    switch_list switches;
    measure_code *measures; /* or NULL */
} emit_request;

typedef struct {
    char *header; /* the caller frees it */
    /* In one evaluation, roughly. */
    int force_instructions, rate_instructions, tangent_instructions, measure_instructions;
    int jacobian_entries; /* that are not 0 */
    int switches;
    bool overfull;     /* it has more than are located */
    bool leaps;        /* volume changes on some of them, or by noise, whatever the trace */
    bool conservative; /* the trace is 0 all through the sweep */
} emitted_model;

/* Leaves the coefficients and the waves that the code needs in `l`. */
bool emit_model(const emit_request *request, lowering *l, emitted_model *out, failure *why);
