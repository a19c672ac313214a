/* The steps of a delay equation, and the ring of its history, whose length goes with them. */
#pragma once

#include "solve/lane.h"

enum { FEWEST_DELAYED_STEPS = 8 }; /* in a flow's segment; every automatic count is a multiple */

/* A power of two, in entries. It is 0 for an equation without delays. */
int delaying_ring(const run_spec *r, const trial *t);

/* Of an entry. */
int delaying_rows(const run_spec *r);

/* Why the point cannot be run at all, or FAULT_NONE. */
int delaying_fault(const run_spec *r, const trial *t);
