/* Compiled kernels, kept in a folder that only this user can write: $XDG_CACHE_HOME/duffing or
 * ~/.cache/duffing. Without such a folder they are compiled afresh in a temporary one. */
#pragma once

#include <stddef.h>

#include "backend/resident.h"
#include "base/failure.h"

enum { CACHE_SEAL_BYTES = 8 }; /* at the end of a product, which are not its own */

typedef struct {
    const char *source;
    const char *compiler; /* with its options: whatever else the product depends on */
    const char *suffix;
    /* Writes the file `product`, in a folder of its own that is removed afterwards. */
    bool (*build)(void *user, const char *source, const char *product, failure *why);
    /* Takes the file into the process, or gives NULL. It may be gone afterwards. */
    void *(*load)(void *user, const char *product, failure *why);
    void (*unload)(void *module);
    void *user;
    int device; /* that the module is bound to, where products are shared but modules are not */
} cache_request;

/* Loads the product, and builds it first if it is missing or damaged. NULL on failure. The module
 * may be shared with others, and goes back to resident_release. */
void *cache_load(const cache_request *request, failure *why);

/* Whether any compiler has left a product of that source. */
bool cache_holds(const char *source);

/* Helpers for `build` and `load`. The caller frees what is read, which ends with a 0 byte. */
bool cache_write_file(const char *path, const void *bytes, size_t size, failure *why);
char *cache_read_file(const char *path, size_t *size);
