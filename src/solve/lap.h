/* Once round what may be a forced cycle: its sections, and how each changes with the start. */
#pragma once

#include "solve/detour.h"
#include "solve/settle.h"

typedef struct {
    const job *job;
    lane lane; /* in the detour */
    int dimension, period;
    double sections[(MAX_PERIOD + 1) * MAX_MATRIX_DIM]; /* after each period, from the start on */
    double jacobians[(MAX_PERIOD + 1) * MAX_ENTRIES];   /* from the start to there */
} lap;

static inline const double *lap_section(const lap *l, int k) {
    return l->sections + (ptrdiff_t)k * l->dimension;
}

static inline const double *lap_jacobian(const lap *l, int k) {
    return l->jacobians + (ptrdiff_t)k * l->dimension * l->dimension;
}

void lap_plan(detour *d, const pass *p, int periods);

/* Gives the laps of a filled detour shorter steps, whose error is next to nothing beside that of
 * the batch's. */
bool lap_refine(detour *d, solver *s, pass *p, failure *why);

/* The copies of a lane that a lap takes. Without Jacobians the further ones give differences. */
size_t lap_copies(const pass *p);

/* For the copies of lap i of the detour. */
void lap_start(const detour *d, const pass *p, size_t i, const double *start, const double *size);

/* Its first `period` periods. False if the orbit was lost on the way. */
bool lap_read(lap *l, const detour *d, const pass *p, size_t i, int period, const double *start,
              const double *size);

/* Writes to the paused lane the close of a run that goes round the lap from there to its end, and
 * the history on the way. `remainder` is what is then left of the approach. The detour must
 * have been no longer than the lap. */
void lap_finish_run(const lap *l, const pass *p, lane to, int steps, double radius,
                    const double *remainder);

/* That history alone. `radius` is the modulus of the lap's largest multiplier. */
void lap_continue_history(const lap *l, const pass *p, lane to, double radius);
