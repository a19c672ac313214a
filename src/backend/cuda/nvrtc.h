/* Finds NVRTC when it is needed, and compiles with it. */
#pragma once

#include "base/failure.h"

typedef struct {
    int version;         /* the major one of the CUDA runtime, which NVRTC must share */
    const char *toolkit; /* the folder of the one that built this program */
    int arch;            /* the GPU's compute capability: 10 major + minor */
} nvrtc_target;

/* Writes the file `product`: machine code, or PTX for a GPU that is newer than NVRTC. */
bool nvrtc_compile(const nvrtc_target *target, const char *source, const char *product,
                   failure *why);
