/* A run that may settle is taken in parts. Where they end follows from the spec's length alone. */
#pragma once

#include "solve/pass.h"

/* In periods since the start: 0 before the first part, and the run's length from the last on. */
int part_end(const run_spec *r, int part);

/* Whether the closing rows may be in use where a part ends. */
bool pauses_reach_closing(const run_spec *r, const job *j);

/* How far its checkpoint has brought it, as far as that is known. */
double attempt_periods_saved(const pass *p, const attempt *a);

/* Aims the batch at that window of that part. */
void part_enter(pass *p, int part, long long window);

/* How many of the first rows are in use, once the part has run. */
int pause_rows(const pass *p);

/* Leaves the points that have ended out of the batch, and closes the gaps. */
bool pause_regroup(pass *p, int threads, failure *why);
