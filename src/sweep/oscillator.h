/* What can be said of a point of the built-in equation before it is integrated. */
#ifndef DUFFING_SWEEP_OSCILLATOR_H
#define DUFFING_SWEEP_OSCILLATOR_H

#include "analysis/regime.h"
#include "sweep/recipe.h"

/* In time units. */
double oscillator_forcing_period(const point *p);

/* The kernels' coefficients, COEF_COUNT of them. */
void oscillator_coefficients(const point *p, int forcing, double *coefficients);

/* Whether they are those of x'' + x^3 = sin(omega t). */
bool oscillator_is_cubic(const double *coefficients);

/* A low estimate of the size of the motion. It is never 0. */
double oscillator_scale(const point *p);

/* A high estimate of the largest x^2 within `time`. */
double oscillator_reach(const point *p, double time);

/* Whether a true orbit can run off to infinity. If not, an overflow is the integrator's fault. */
bool oscillator_can_escape(const point *p);

/* Fills in what the equation allows, for an orbit that ended on `state`. */
void oscillator_traits(const point *p, const double *state, motion_evidence *e);

#endif
