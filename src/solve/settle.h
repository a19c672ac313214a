/* Finds the points of a paused batch that have converged to a stable cycle or equilibrium. Each of
 * those gets the rows that its whole run would have left, but with Floquet's exponents.
 * docs/settling.md explains the limits. */
#pragma once

#include "analysis/frame.h"
#include "analysis/stability.h"
#include "solve/pass.h"

/* Marks them as ended, and those too whose orbits are lost. */
bool settle_batch(solver *s, pass *p, failure *why);

/* One for each kind of attractor. `lanes` are those that are still under way, in their order, in a
 * list that it may use up. */
typedef bool settle_search(solver *s, pass *p, size_t *lanes, size_t count, failure *why);
settle_search settle_forced_cycles, settle_equilibria, settle_flow_cycles;

#define NO_LANE SIZE_MAX

/* Closes the gaps that NO_LANE marks. Returns how many are left. */
size_t settle_drop_lanes(size_t *lanes, size_t count);

/* What they share. Distances are in shares of each variable's size. */
void settle_difference(const model *m, const double *a, const double *b, const double *size,
                       double *out);
double settle_distance(const model *m, const double *a, const double *b, const double *size);

/* How well an attractor is to be known, and how little of the approach may be left where the whole
 * run would have measured. */
double settle_precision(const run_spec *r);
double settle_residue(const run_spec *r);

/* Takes x on by a step of Newton's. A variable that all but vanishes in it is set to 0, so that one
 * which stays there is then known to. Returns whether any was. */
bool settle_correct(int n, const double *step, const double *size, double *x);

/* Whether exponents are wanted, and the Jacobian jumps at the state. */
bool settle_lies_on_kink(const pass *p, size_t k, const double *state, const double *size);

/* The lane's basis, or its twin if it has none, and the units that they are in. */
void settle_frame(const pass *p, lane l, frame *f, double *unit);

/* Notes the frame's growth for a mark. The first is the origin of the others. */
void settle_mark(const pass *p, lane l, int mark, const frame *f);

/* The same from the logs of its vectors' lengths. */
void settle_mark_lengths(const pass *p, lane l, int mark, int count, const double *lengths);

/* The logs of the multipliers' moduli. One that the monodromy's entries have too few digits for
 * follows from `log_determinant`. False if that does not do. */
bool settle_growths(const pass *p, const multiplier_list *found, double log_determinant,
                    double *growths);

/* Sets the lane's exponents to `growths` in `time`, and ends its point. */
void settle_point(pass *p, size_t k, const double *growths, double time, settlement s);
