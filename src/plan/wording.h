/* A sweep's equation and points in words, for reports and for the titles of plots. */
#pragma once

#include "base/text.h"
#include "plan/plan.h"

/* "x'' + 0.3 x' - x + x^3 = gamma cos(1.2 t)". A swept parameter stands by its name. */
phrase wording_equation(const plan *p);

/* "x = 1, v = v0", likewise. */
phrase wording_start(const plan *p);

/* "x = 0.25, v = -1.5". */
phrase wording_state(const model *m, const double *state, int digits);

/* "1.88", or "down". */
short_text wording_axis_value(const plan *p, const axis *a, size_t i);

/* "omega = 1.88, direction = up", for the axes in the mask `axes` (bit a for axis a). A row comes
 * with its values. */
phrase wording_place(const plan *p, size_t index, unsigned axes);

#define ALL_AXES (~0U)

/* A column's flags, which may be NULL, parted by spaces. The caller frees that; NULL if there is no
 * memory. */
char *wording_flags(const char *const *flags);
