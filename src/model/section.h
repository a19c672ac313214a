/* Where a flow's orbit is recorded. */
#pragma once

#include "model/system.h"

typedef struct {
    enum { AT_MAXIMA, AT_MINIMA, ON_A_PLANE, ON_A_CONDITION, AT_AN_EVENT } kind;
    int variable;
    double level;          /* of the plane, which is crossed upwards */
    expression margin;     /* of the condition, or the event's */
    phrase words;          /* of the condition */
    condition watched;     /* the surfaces that no step may cross twice unseen */
    bool either_way;       /* an angle that turns backwards crosses half a turn from the plane */
    variable_set involved; /* a bit for each variable in it */
} section;

/* As --section has it; `text` may be NULL. `angles` has a bit for each variable that is one. */
bool section_choose(section *out, ode_system *s, variable_set angles, const char *text,
                    failure *why);

/* For the default plane of an angle, so that a rotation is seen whichever way it goes. */
void section_see_both_ways(section *usual, ode_system *s, variable_set angles);

/* A function that rises through 0 there. It `wraps` if it jumps by a turn on the far side. */
expression section_function(const section *where, ode_system *s, variable_set angles, bool *wraps);
