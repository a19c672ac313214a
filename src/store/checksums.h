/* What tells a sound result file from a damaged one. Each point has a checksum, in a dataset
 * without a name, so that users' tools do not show it. A root attribute says where those lie, and
 * holds the sums of everything else. Files of release 0.1.0 have neither. */
#pragma once

#include <sys/types.h>

#include "store/hdf.h"

typedef struct {
    uint64_t offset; /* of the points' checksums, which a copy of the stamp precedes; 0 for none */
    uint64_t stamp;  /* of the version and the config */
    uint64_t rest;   /* of the scales and the attractors, once the file is finished */
    uint64_t layout;
} checksums;

uint64_t checksums_stamp(const char *version, const char *config);

/* Whether the stamp precedes that offset. */
bool checksums_stands_at(int file, off_t offset, uint64_t stamp);

/* The rest lie between hdf_enter and hdf_leave. */

/* Makes room for the checksums of a new file, and fills in the offset. */
bool checksums_create(hid_t file, size_t points, checksums *s);

/* All zeros if there is none. */
checksums checksums_read(hid_t file);

bool checksums_write(hid_t file, const checksums *s);

/* A number that changes if the file is repacked or loses a dataset. The points' checksums are then
 * gone, or no longer apply. */
uint64_t checksums_layout(hid_t file, const plan *p);

/* False if any of it cannot be read. */
bool checksums_sum_rest(hid_t file, const plan *p, uint64_t *sum);
