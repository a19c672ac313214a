/* Copies between the host and a GPU, by way of a small pinned buffer. From pageable memory the
 * driver would hold a lock that all streams need, for as long as a copy takes. */
#pragma once

#include "backend/cuda/support.cuh"

struct staging {
    char *data;
    size_t used; /* by copies that may still be under way */
};

bool staging_create(staging *s, failure *why);
void staging_free(staging *s);

/* What goes up may be changed once this returns, and what comes down is there by then. */
bool staging_copy(staging *s, cudaStream_t stream, const gpu_copy &c, int threads, failure *why);
