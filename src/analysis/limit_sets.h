/* The sets on which the orbits of one equation have ended, as seen in the Poincare section.
 * A cycle is known by its points, and a cloud, which is chaos or a torus, by the cells of a grid
 * that it visits. */
#pragma once

#include "analysis/attractor_list.h"
#include "kernels/job.h"

enum { MAX_ATTRACTORS = 256, NO_ATTRACTOR = -1 };

typedef struct limit_set limit_set;

/* Set the first two fields, and zero the rest. */
typedef struct {
    int dimension;
    variable_set angles; /* bit i if variable i is one */
    limit_set *sets;
    size_t count, room;
} limit_sets;

/* Where an orbit ended. */
typedef struct {
    const double *state;
    bool cloud;
} ending;

/* Whether the ending lies on a known set, or no room is left for another. */
bool limit_sets_knows(const limit_sets *a, const ending *e);

/* These two give false if there is no memory. A set that does not attract is still worth knowing,
 * so that it is examined only once. `size` is that of the whole orbit. */
bool limit_sets_add_cycle(limit_sets *a, const double *sections, size_t count, int period,
                          double size, bool attracts);
bool limit_sets_add_cloud(limit_sets *a, const double *sections, size_t count, bool attracts);

/* Numbers the attractors: by period with clouds last, then from left to right. */
void limit_sets_number(limit_sets *a);

/* The number of the one attractor that holds the ending; else NO_ATTRACTOR. */
int limit_sets_label(const limit_sets *a, const ending *e);

/* One more start has that label. */
void limit_sets_count(limit_sets *a, int label);

/* Adds the attractors in order. False if there is no memory. */
bool limit_sets_list(const limit_sets *a, size_t starts, attractor_list *to);

void limit_sets_free(limit_sets *a);
