/* The sections that paused lanes of a flow have crossed so far, and those that are to come. */
#pragma once

#include "solve/detour.h"

/* Has the kernels close copies of the lanes' runs as they stand. The caller frees the detour. */
bool crossings_locate(detour *d, solver *s, const pass *p, const size_t *lanes, size_t count,
                      failure *why);

/* How many lanes that takes at a time. */
size_t crossings_room(const pass *p);

/* Since the transient, under adaptive steps. */
double crossing_time(const detour *d, size_t i, int age, int dimension);

/* Gives the paused lane the sections of copy i, followed by `more` that go on round its last
 * `period`; or that are all `rest`, unless that is NULL. */
void crossings_extend(const detour *d, size_t i, const pass *p, lane to, double more, int period,
                      const double *rest);

/* In segments since the start. */
double flow_position(const pass *p, lane l);

/* Scales the steps that a lane has accepted up to the whole run. */
void flow_extend_steps(const pass *p, lane l);
