/* The bifurcations within one step.
 *
 * The fold's test changes sign at a fold and at a branch point, and the branch turns back at a fold
 * alone. One that turns back while the test keeps its sign is at the tip of a pitchfork. */
#pragma once

#include "study/follow/roots.h"

enum { MOST_MARKS = 4 };

/* In their order. One that has a reason ends the arc. */
typedef struct {
    mark at[MOST_MARKS];
    int count;
} mark_set;

/* False if the step is too long to tell, or has jumped to another branch; there are then none. */
bool locate_marks(const problem *p, const solution *a, const solution *b, mark_set *out);

void marks_free(mark_set *set);

/* Whether the test is more than noise at either, as it is not in a conservative system. */
bool locate_test_counts(const solution *a, const solution *b, test_id id);

/* Whether the step ends right on a bifurcation, as round numbers make it. It could then count for
 * neither step. */
bool locate_has_landed(const solution *a, const solution *b);

bool locate_turns_back(const solution *a, const solution *b);
