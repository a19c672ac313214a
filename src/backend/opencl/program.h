/* Builds kernel text for an OpenCL device, through the cache. */
#pragma once

#include "backend/opencl/device.h"

/* What a source must begin with. It may then include the headers of kernels/. */
#define OPENCL_PROLOGUE "#include \"kernels/target/opencl_prologue.h\"\n"
#define OPENCL_TARGET OPENCL_PROLOGUE "#define TARGET \"kernels/target/opencl.h\"\n"

/* `flags` are further ones for the compiler. NULL on failure; otherwise it is for resident_release.
 */
handle program_load(const opencl_device *d, const char *source, const char *flags, failure *why);

/* The source with each header written out, once, in place of its #include. Implementations differ
 * in how they take headers in any other way. The caller frees it; NULL if there is no memory. */
char *program_flatten(const char *source);

typedef struct {
    size_t size;
    const void *value;
} program_argument;

#define ARGUMENT(value)                                                                            \
    { sizeof(value), &(value) }

typedef struct {
    handle kernel;
    const program_argument *arguments;
    unsigned count;
    size_t groups, rows, width; /* a grid of work-groups, and the work-items in each */
} program_launch;

/* The caller releases the event. */
bool program_enqueue(handle queue, const program_launch *l, handle *event, failure *why);

/* From the start of one command to the end of another, which it waits for. */
bool program_seconds(handle first, handle last, double *seconds, failure *why);

/* Both of those, for one launch. */
bool program_time(handle queue, const program_launch *l, double *seconds, failure *why);
