/* From the rows that the kernels have tallied to the users' measures. */
#pragma once

#include "solve/outcome.h"

enum { RAW_STATISTICS = 2 * MAX_OF_A_KIND }; /* the means, and then the peaks */

/* Sets the outcome's measures and their error bars. */
void measuring_judge(outcome *o);

void measuring_indicators(const outcome *o, double *sali, double *megno);
void measuring_spectrum(const outcome *o, double *density);
void measuring_raw(const outcome *o, double *statistics);

/* Whether every statistic of an orbit that is on a cycle of that time follows from one lap. */
bool measuring_repeats(const run_spec *r, const point *p, const double *state, double cycle_time);

/* A periodic orbit whose run holds no whole number of cycles goes round once more, from where its
 * measured part began. If it was on the cycle even then, the lap's means replace the run's. */
bool measuring_needs_lap(const outcome *o);
void measuring_learn(const outcome *o, const double *end, const double *statistics);
