/* A choice of values for some axes of a sweep, as --at gives it. */
#pragma once

#include "base/listener.h"
#include "plan/table.h"

enum { MAX_WISHES = 16 };

/* All zero selects the whole sweep. */
typedef struct {
    unsigned fixed; /* bit a for axis a */
    size_t index;   /* of the selection's first point */
    /* Of a table: a bit for the branch and for each axis, by their table_column, and their values.
     */
    unsigned picked;
    double picks[TABLE_KIND];
    /* Values of the columns of --points, which together choose the nearest row. */
    int wish_count;
    struct {
        const axis *column;
        double wanted;
    } wishes[MAX_WISHES];
} selection;

/* Narrows it by "omega=1.88" or "gamma=0.3,direction=down", to the nearest values there are. */
bool selection_narrow(selection *s, const plan *p, const char *text, const listener *to,
                      failure *why);

/* The same for place i along one axis. */
void selection_fix(selection *s, const plan *p, const axis *a, size_t i);

/* Lists the axes with more than one value left, and returns how many there are. */
int selection_free_axes(const selection *s, const plan *p, const axis *axes[MAX_AXES]);

size_t selection_points(const selection *s, const plan *p);

/* The flat index of its k-th point, in row-major order. */
size_t selection_index(const selection *s, const plan *p, size_t k);
