/* A result that its caller holds as arrays with named dimensions, in any order of those. One that
 * an array lacks counts as having a single place. src/python/duffing/_library.py mirrors the two
 * structures. */
#pragma once

#include "plan/plan.h"

typedef struct {
    const char *name;
    const char *dimensions; /* parted by spaces */
    const size_t *shape;
} held_array;

typedef struct {
    const char *name; /* as of a file; or NULL, to be called after its axes */
    const char *config, *backend, *version;
    const held_array *arrays;
    size_t count;
    /* In row-major order, for as long as the result is read; NULL on failure. Any of `words`, which
     * are parted by spaces, comes as its place among them. */
    const double *(*fetch)(const char *name, const char *words);
} held_result;

/* NULL if there is none of that name. */
const held_array *held_find(const held_result *h, const char *name);

/* Along each of `dimensions`. Gives their number, or -1 if the array is missing or has others. */
int held_size(const held_result *h, const char *name, const char *dimensions, size_t *size);

/* `count` numbers from the `first` on, of a box within the array that has its first corner at
 * `corner`; where `box` is NULL, of the whole. */
typedef struct {
    const size_t *corner, *box;
    size_t first, count;
} held_part;

bool held_read(const held_result *h, const column *c, const char *dimensions, held_part part,
               double *values);

/* Gives the axes of the settings the values that the result has of them, which may be a selection.
 * The same for the rows of --points. */
bool held_fit_settings(const held_result *h, settings *s, failure *why);

/* Refuses a result whose other dimensions are not in the plan's order, or lack their first places.
 */
bool held_check_scales(const held_result *h, const plan *p, failure *why);
