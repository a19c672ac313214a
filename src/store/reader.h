/* Reads a result, from a file or from its caller's arrays. Every number comes as a double. */
#pragma once

#include "store/held.h"

typedef struct {
    char *path;
    char *config, *backend, *version; /* the root attributes; no backend in a partial file */
    settings settings;                /* parsed from the config */
    plan plan;                        /* whose columns are those that the file has */
    bool awaits_basins;               /* its run is to end with a search for attractors */
    bool config_differs;              /* from the one that the run stored */
    bool design_differs;              /* likewise, the table of --points */
    bool lacks_datasets;              /* that a run of its config would write now */
    int64_t handle;                   /* of the file, or -1 */
    const held_result *held;          /* in its place */
} reader;

/* NULL on failure. errno is then 0, unless the machine is at fault rather than the file. */
reader *reader_open(const char *path, failure *why);

/* The result must outlast the reader. */
reader *reader_open_held(const held_result *held, failure *why);

void reader_close(reader *r);

/* For a file that reader_open refuses: whether another version of duffing wrote it. */
bool reader_is_of_other_version(const char *path);

/* Entries [first, first + count) in row-major order: points, or slices for the tables of
 * attractors. */
bool reader_range(const reader *r, column_id id, size_t first, size_t count, double *values,
                  failure *why);

/* The points in a box with its first corner at the flat index `corner`, and count[a] points along
 * each axis a, in row-major order. */
bool reader_box(const reader *r, column_id id, size_t corner, const size_t *count, double *values,
                failure *why);
