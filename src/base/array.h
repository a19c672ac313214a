/* Arrays that grow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `count` items. If there is no memory it gives false, and changes nothing. */
#define ARRAY_RESERVE(items, room, count) array_reserve(&(items), &(room), count, sizeof *(items))

/* `pointer` is the address of the pointer to the items. */
bool array_reserve(void *pointer, size_t *room, size_t count, size_t item_size);

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}
