/* Reads a result file. Every number comes as a double, whatever its type in the file. */
#ifndef DUFFING_STORE_READER_H
#define DUFFING_STORE_READER_H

#include "sweep/plan.h"

typedef struct {
    char *path;
    char *config, *backend, *version; /* the root attributes; no backend in a partial file */
    settings settings;                /* parsed from the config */
    plan plan;                        /* plan_yields tells which datasets the file has */
    bool awaits_basins;               /* its run is to end with a search for attractors */
    size_t attractors;                /* rows in each slice's table of attractors */
    int64_t handle;
} reader;

/* NULL on failure. errno is then 0, unless the machine is at fault rather than the file. */
reader *reader_open(const char *path, failure *why);
void reader_close(reader *r);

/* For a file that reader_open refuses: whether another version of duffing wrote it. */
bool reader_is_of_other_version(const char *path);

/* The numbers in one entry of the dataset. */
size_t reader_width(const reader *r, dataset_id id);

/* Entries [first, first + count) in row-major order: points, or slices for the tables of
 * attractors. */
bool reader_range(const reader *r, dataset_id id, size_t first, size_t count, double *values,
                  failure *why);

/* The points in a box with its first corner at the flat index `corner`, and count[a] points along
 * each axis a, in row-major order. */
bool reader_box(const reader *r, dataset_id id, size_t corner, const size_t *count, double *values,
                failure *why);

#endif
