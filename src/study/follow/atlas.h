/* All the branches along one axis, or all the curves over two. Each is in it once, and their order
 * does not depend on the threads. */
#pragma once

#include "study/follow/arc.h"

typedef struct {
    branch *branches;
    size_t count, room;
    double steps; /* of one shot round each row */
} atlas;

/* `starts` is as seeds_find has it. The caller frees the atlas. */
void atlas_follow_branches(problem *p, size_t starts, int threads, atlas *out);
void atlas_follow_curves(problem *p, int threads, atlas *out);

/* Takes the branch over. One without rows is dropped. */
void atlas_add(const problem *p, atlas *a, branch *b);

/* Chaos holds branches without end. If this says so, the caller has left one out. */
bool atlas_is_full(const problem *p, const atlas *a);

bool atlas_passes(const problem *p, const atlas *a, const solution *target);

/* One way to a degenerate point may stop there while another passes it, and so repeats the first.
 */
void atlas_drop_parts(const problem *p, atlas *a);

void atlas_free(atlas *a);
