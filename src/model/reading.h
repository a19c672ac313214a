/* How a system is read from its text. It is shared among the files that do that. */
#pragma once

#include "model/system.h"

struct system_reading {
    names names;
    /* Of the symbols so far. A derivative that is still to be solved for stands for itself. */
    expression meanings[MAX_SYMBOLS];
    int resolved;
    int law_constants; /* the first so many; the rest are only in starts */
};

/* What a new name may be. */
typedef enum { IN_A_LAW, IN_A_START, IN_A_MEASURE, AMONG_THE_KNOWN } name_use;

/* Gives the symbols of an expression their meanings. `place` is where its statement starts. */
bool reading_resolve(ode_system *s, name_use use, int place, expression *e);

/* Refuses a number within it that is not finite. */
bool reading_check_numbers(ode_system *s, int place, expression e);

/* And white noise. */
bool reading_check_quiet(ode_system *s, int place, expression e);

/* The variables, rates and events. */
bool laws_read(ode_system *s);

/* After them. */
bool starts_read(ode_system *s);

#define READING_MISTAKE(s, ...) NAMES_MISTAKE(&(s)->reading->names, __VA_ARGS__)
