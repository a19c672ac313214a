/* All that the figures know of the model: its names, its section and its unit of time. */
#pragma once

#include "base/text.h"
#include "plan/plan.h"

enum { NO_VARIABLE = -1 };

/* With their units. */
phrase notation_exponent(const model *m);
phrase notation_frequency(const model *m);

typedef struct {
    int shown;   /* the variable that tells most about a section point */
    int fixed;   /* the one that is the same at all of them, or NO_VARIABLE */
    phrase when; /* "after each period", "at maxima of z", "where z = 27" */
} section_terms;

section_terms notation_section(const plan *p);

/* Adds the unit, where time is counted in forcing periods. */
phrase notation_time(const model *m, const char *since);

/* The derivative dx is x'. */
phrase notation_variable(const model *m, int variable);

/* The same for all the names in a text, and for those of their starts. */
phrase notation_rename(const plan *p, const char *text);

phrase notation_axis(const plan *p, const axis *a);

bool notation_is_velocity(const model *m, int variable);

static inline bool notation_is_angle(const model *m, int variable) {
    return variable != NO_VARIABLE && m->angles >> variable & 1;
}
