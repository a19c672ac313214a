/* Arrays that grow, and large ones. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `count` items. If there is no memory it gives false, and changes nothing. */
#define ARRAY_RESERVE(items, room, count) array_reserve(&(items), &(room), count, sizeof *(items))

/* `pointer` is the address of the pointer to the items. */
bool array_reserve(void *pointer, size_t *room, size_t count, size_t item_size);

/* For free(). It starts on a cache line, and lies in huge pages where it is large enough: those
 * take a fraction of the time to touch and to give back. */
void *array_allocate(size_t bytes);

/* `height` rows of `width` bytes, which lie a pitch apart. */
void array_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                     size_t height, int threads);

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}
