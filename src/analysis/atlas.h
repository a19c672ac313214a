/* The sets on which the orbits of one equation have ended, as seen in the Poincare section.
 * A cycle is known by its points, and a cloud, which is chaos or a torus, by the cells of a grid
 * that it visits. */
#ifndef DUFFING_ANALYSIS_ATLAS_H
#define DUFFING_ANALYSIS_ATLAS_H

#include "analysis/census.h"
#include "kernels/job.h"

enum { MAX_ATTRACTORS = 256, NO_ATTRACTOR = -1 };

typedef struct limit_set limit_set;

/* Set the first two fields, and zero the rest. */
typedef struct {
    int dimension;
    int angles; /* bit i if variable i is one */
    limit_set *sets;
    size_t count, room;
} atlas;

/* Where an orbit ended. */
typedef struct {
    const double *state;
    bool cloud;
} ending;

/* Whether the ending lies on a known set, or no room is left for another. */
bool atlas_knows(const atlas *a, const ending *e);

/* These two give false if there is no memory. A set that does not attract is still worth knowing,
 * so that it is examined only once. `size` is that of the whole orbit. */
bool atlas_add_cycle(atlas *a, const double *sections, size_t count, int period, double size,
                     bool attracts);
bool atlas_add_cloud(atlas *a, const double *sections, size_t count, bool attracts);

/* Numbers the attractors: by period with clouds last, then from left to right. */
void atlas_number(atlas *a);

/* The number of the one attractor that holds the ending, which it counts; else NO_ATTRACTOR. */
int atlas_count(atlas *a, const ending *e);

/* Adds the attractors in order. False if there is no memory. */
bool atlas_list(const atlas *a, size_t starts, census *to);

void atlas_free(atlas *a);

#endif
