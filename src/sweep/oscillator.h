/* The built-in equation behind model.h. */
#ifndef DUFFING_SWEEP_OSCILLATOR_H
#define DUFFING_SWEEP_OSCILLATOR_H

#include "sweep/model.h"

model oscillator_model(const settings *s);
outlook oscillator_outlook(const recipe *r, const point *p);
bool oscillator_coefficients(const point *p, int forcing, double *coefficients);
void oscillator_traits(const point *p, const outlook *o, const double *state, motion_evidence *e);

#endif
