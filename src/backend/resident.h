/* The compiled kernels that the process has loaded. The latest stay so after their runs, for a
 * program that makes many. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t source, product; /* digests: the second is of the compiler too */
    int device;
} module_key;

/* NULL if it is not there. Otherwise the caller is one more of its users. */
void *resident_find(module_key key);

/* With the caller as its first user. False if there is no memory. */
bool resident_add(module_key key, void *module, void (*unload)(void *module));

void resident_release(void *module);

bool resident_has_source(uint64_t source);
