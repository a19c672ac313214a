/* What the store's files share: a guard around HDF5, and its attributes and ranges made simple. */
#pragma once

#include <hdf5.h>

#include "plan/plan.h"
#include "solve/columns.h"

enum { FORMAT_VERSION = 1, MAX_RANK = MAX_AXES + 2 };

/* Every call of HDF5 lies between these two. They keep threads apart, since not every build of
 * HDF5 does, and they keep it from printing. */
void hdf_enter(void);
void hdf_leave(void);

/* Each gives a negative id on failure. */
hid_t hdf_create_file(const char *path);
hid_t hdf_open_file(const char *path, unsigned mode);

/* Flushes a file and closes it, in a way that a full disk leaves HDF5 sound. Keeps the errno. */
bool hdf_close_written(hid_t file);

/* The system's, or -1. */
int hdf_descriptor(hid_t file);

/* For a dataset whose bytes lie side by side from the start, and are not filled in. */
hid_t hdf_contiguous_list(void);

hid_t hdf_type(element_type type);

bool hdf_put_text(hid_t object, const char *name, const char *text);

/* A count of 0 makes a scalar. */
bool hdf_put_numbers(hid_t object, const char *name, hid_t type, size_t count, const void *values);

/* An attribute that has one value. */
bool hdf_get_single(hid_t object, const char *name, hid_t type, void *to);

/* A new string that the caller frees, or NULL if the root has no such text or it is damaged. */
char *hdf_get_text(hid_t file, const char *name);

typedef struct {
    int rank;  /* all dimensions */
    int outer; /* those of them that are axes of the sweep */
    hsize_t size[MAX_RANK];
    const axis *axes[MAX_AXES];
} hdf_shape;

hdf_shape hdf_shape_of(const plan *p, const column *c);

/* The names of those dimensions, parted by spaces. */
phrase hdf_dimensions_of(const plan *p, const column *c);

typedef enum { HDF_READ, HDF_WRITE } hdf_way;

/* Moves a box of the outer dimensions, with all that lies within it, from or to `values`. */
bool hdf_move_box(hid_t set, hdf_way way, const hdf_shape *shape, const size_t *first,
                  const size_t *count, double *values);

/* The same for entries [first, first + count) of the outer dimensions, counted row-major. */
bool hdf_move_range(hid_t set, hdf_way way, const hdf_shape *shape, size_t first, size_t count,
                    double *values);
