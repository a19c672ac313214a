/* The datasets and scales of a run as arrays of doubles. Those of a file are read when they are
 * first needed, and it is not held open, so that the caller's own HDF5 can open it in any way. */
#pragma once

#include "plan/plan.h"

typedef struct arrays arrays;

/* These two give NULL on failure. The second takes over the columns, which hold doubles. */
arrays *arrays_open(const char *path, failure *why);
arrays *arrays_adopt(const plan *p, const char *backend, void *columns[MAX_COLUMNS], failure *why);

void arrays_close(arrays *all);

/* Any of the three may be NULL. What they point to lasts until arrays_close. */
bool arrays_get(arrays *all, const char *name, const double **values, int *rank,
                const size_t **shape, failure *why);

/* src/python/duffing/_library.py mirrors this and the next. */
typedef struct {
    const char *config, *backend, *version; /* no backend while a file is unfinished */
    int format, edited;                     /* since its run, as far as its config and rows tell */
    size_t count;
} arrays_summary;

typedef struct {
    const char *name, *long_name;
    const char *dimensions, *words; /* parted by spaces; the latter are what 0, 1, ... stand for */
    const size_t *shape;
    int type; /* an element_type */
    int is_coordinate;
    int axes; /* the leading dimensions along which arrays_read_box can cut it */
} array_info;

arrays_summary arrays_summarise(const arrays *all);
array_info arrays_describe(const arrays *all, size_t i);

/* Reads all but the datasets that have an entry for each point. */
bool arrays_load_small(arrays *all, failure *why);

/* The values of the i-th, which the caller frees; NULL if they have not been read. */
double *arrays_take(arrays *all, size_t i);

/* Of a dataset in a file that must still have that config: `count[a]` places from `corner[a]` on
 * along each axis, which are to make `numbers` values. */
typedef struct {
    const char *path, *config, *name;
    const size_t *corner, *count;
    size_t numbers;
} array_box;

bool arrays_read_box(const array_box *box, double *values, failure *why);
