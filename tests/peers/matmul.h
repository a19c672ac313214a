/* What a library gives matmul.c, which times it beside ours. */
#pragma once

#include "bench/matrices.h"

extern const device_id peer_device;

/* Gives its name and version, or NULL on failure. */
const char *peer_open(failure *why);

/* On matrices that each lie in one piece, as the library wants them. */
bool peer_multiply(const matrices *m, const matmul_stage *self, int n, size_t count,
                   double *seconds, failure *why);
