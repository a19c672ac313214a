/* What the store's files share: a guard around HDF5, and its attributes and ranges made simple. */
#ifndef DUFFING_STORE_HDF_H
#define DUFFING_STORE_HDF_H

#include <hdf5.h>

#include "sweep/datasets.h"
#include "sweep/plan.h"

enum { FORMAT_VERSION = 1, MAX_RANK = MAX_AXES + 2 };

/* Every call of HDF5 lies between these two. They keep threads apart, since not every build of
 * HDF5 does, and they keep it from printing. */
void hdf_enter(void);
void hdf_leave(void);

/* Each gives a negative id on failure. */
hid_t hdf_create_file(const char *path);
hid_t hdf_open_file(const char *path, unsigned mode);

hid_t hdf_type(element_type type);

bool hdf_put_text(hid_t object, const char *name, const char *text);

/* A count of 0 makes a scalar. */
bool hdf_put_numbers(hid_t object, const char *name, hid_t type, size_t count, const void *values);

/* A new string that the caller frees, or NULL if there is no such text. */
char *hdf_get_text(hid_t object, const char *name);
bool hdf_get_int(hid_t object, const char *name, int *number);

typedef struct {
    int rank;  /* all dimensions */
    int outer; /* those of them that are axes of the sweep */
    hsize_t size[MAX_RANK];
    const char *scale[MAX_RANK];
} hdf_shape;

hdf_shape hdf_shape_of(const plan *p, dataset_id id, size_t attractors);

typedef enum { HDF_READ, HDF_WRITE } hdf_way;

/* Moves a box of the outer dimensions, with all that lies within it, from or to `values`. */
bool hdf_move_box(hid_t set, hdf_way way, const hdf_shape *shape, const size_t *first,
                  const size_t *count, double *values);

/* The same for entries [first, first + count) of the outer dimensions, counted row-major. */
bool hdf_move_range(hid_t set, hdf_way way, const hdf_shape *shape, size_t first, size_t count,
                    double *values);

#endif
