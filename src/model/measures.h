/* The users' measures: expressions in constants and in statistics of the orbit. */
#pragma once

#include <stdint.h>

#include "model/system.h"

enum { MAX_MEASURES = 12, MEASURE_TEXT = 200 };

typedef struct {
    symbol name;
    char text[MEASURE_TEXT]; /* what it equals, as it was typed */
    expression value;        /* OP_STATISTIC leaves count kind by kind, MAX_OF_A_KIND each */
    bool has_mean;           /* and so an error bar */
} measure_entry;

typedef struct {
    int count;
    measure_entry at[MAX_MEASURES];
    bool sali, megno;
    double highest_harmonic;
    uint64_t in_tones[OF_PEAK + 1]; /* a bit for each mean and peak that holds the time only in
                                       steady waves */
    /* Of the values, and of what the statistics are of. */
    expression *value_schedule, *statistic_schedule;
} measure_list;

static inline int statistic_index(statistic_kind kind, int k) {
    return (int)kind * MAX_OF_A_KIND + k;
}

/* Statements NAME = e. They add to the system's statistics, and may add to its constants. */
bool measures_read(ode_system *s, const char *text, measure_list *out, failure *why);

/* The expression whose spectrum is wanted. */
bool measures_read_signal(ode_system *s, const char *text, failure *why);

/* Lets the statistics see each angle within [-pi, pi], with a jump that can be located. */
void measures_wrap_angles(ode_system *s, variable_set angles);

/* Once all is read. False without memory. */
bool measures_schedule(ode_system *s, measure_list *list);
void measures_free(measure_list *list);

/* Whether any mean, extremum or count is of something with a jump or a kink, and then whether that
 * moves with the time itself. */
bool measures_have_switches(const ode_system *s);
bool statistic_switches_in_time(const ode_system *s, statistic_kind kind, int k);

static inline bool system_is_measured(const ode_system *s) {
    const int *count = s->statistics.count;
    return count[OF_MEAN] + count[OF_PEAK] + count[OF_COUNT] + count[OF_SAMPLES] > 0;
}
