/* Writes a system as a model header for the kernels. Only numbers, indices and the names in our own
 * table of functions reach the code, and nothing that a user has typed. */
#ifndef DUFFING_EQUATION_EMIT_H
#define DUFFING_EQUATION_EMIT_H

#include "equation/lower.h"
#include "equation/system.h"

typedef struct {
    ode_system *system;
    bool splitting; /* the damping is to stand apart from the rates */
    bool flow, has_angles, section_wraps;
    expression section;
} emit_request;

typedef struct {
    char *header; /* the caller frees it */
    /* In one evaluation, roughly. */
    int force_instructions, rate_instructions, tangent_instructions;
    int jacobian_entries; /* that are not 0 */
    bool conservative;    /* the trace is 0 all through the sweep */
} emitted_model;

/* Leaves the coefficients and the waves that the code needs in `l`. */
bool emit_model(const emit_request *request, lowering *l, emitted_model *out, failure *why);

#endif
