/* A model's kernels for the GPU, compiled side by side and kept in one file. */
#pragma once

#include <stddef.h>

#include "backend/cuda/nvrtc.h"

/* `stages` has a bit for each that is wanted. NVRTC parses one text at a time, so even an empty
 * stage would hold up the others. */
bool bundle_compile(const nvrtc_target *target, const char *source, unsigned stages,
                    const char *product, failure *why);

/* The code of one stage, within the bytes of that file. */
const char *bundle_part(const char *bytes, int stage);
