/* The text of a model's kernels, and the headers of kernels/, which are built into the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "kernels/job.h"

/* Which kernels a batch needs. */
typedef struct {
    const char *model;    /* the text of its header */
    const char *prebuilt; /* a header in kernels/model that can stand in for it, or NULL */
    const char *method;   /* a header in kernels/method */
    const char *driver;   /* likewise in kernels/driver, if it brings its own loops; or NULL */
    int dimension, precision, features;
    bool adaptive;
    bool shots;    /* in place of whole runs: see kernels/shot.h */
    bool thin;     /* they carry a basis, and no Jacobians */
    bool measures; /* they take the model's */
} kernel_order;

typedef struct {
    const char *path, *text;
} kernel_header;

enum { MAX_KERNEL_HEADERS = 128 };

extern const kernel_header kernel_headers[];
extern const size_t kernel_header_count;

/* Whether its integrator passes each window's Jacobian on to the matmul. */
static inline bool order_passes_jacobians(const kernel_order *k) {
    return k->features & WITH_JACOBIAN && !k->adaptive && !k->thin && !k->driver;
}

/* Its `prebuilt` where that is also to be compiled in place of the model, or else "". */
const char *source_stand_in(const kernel_order *order);

/* For headers of these names in kernels/target and kernels/driver, after the lines of `prologue`.
 * The caller frees it; NULL if there is no memory. */
char *source_text(const kernel_order *order, const char *target, const char *driver,
                  const char *prologue);

/* Whether `name` is that of a set which the build has made for this order, as avx2_cubic_rk4_double
 * is. */
bool source_is_prebuilt_as(const kernel_order *order, const char *target, const char *name);
