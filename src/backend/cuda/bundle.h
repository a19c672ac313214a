/* A model's kernels for the GPU, compiled side by side and kept in one file. */
#pragma once

#include <stddef.h>

#include "backend/cuda/nvrtc.h"

bool bundle_compile(const nvrtc_target *target, const char *source, const char *product,
                    failure *why);

/* The code of one stage, within the bytes of that file. */
const char *bundle_part(const char *bytes, int stage);
