/* All that the figures know of the model: its variables, its symbols and its unit of time.
 * Figures write plain ASCII, such as "omega = 1.88", and the canvas has it typeset. */
#ifndef DUFFING_PLOT_NOTATION_H
#define DUFFING_PLOT_NOTATION_H

#include "base/text.h"
#include "sweep/plan.h"

/* The variables that span the phase plane. The first is also that of bifurcation diagrams. */
enum { VARIABLE_ACROSS, VARIABLE_UP, VARIABLE_COUNT = 2 };

#define TIME_UNIT "forcing periods"
#define RATE_UNIT "per unit time"

/* One TIME_UNIT, in the time of the equation. */
double notation_time_unit(const point *p);

const char *notation_variable(int variable);

/* The swept start of a variable, or NULL. */
const axis *notation_start_axis(const plan *p, int variable);

phrase notation_axis(const axis *a);

/* With Greek letters, dots, indices and true minus signs, in UTF-8. */
phrase notation_typeset(const char *plain);

#endif
