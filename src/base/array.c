#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
    PIECE = 32 << 10,
    WORTH_THREADS = 256 << 10
}; /* bytes */

bool array_reserve(void *pointer, size_t *room, size_t count, size_t item_size) {
    if (count <= *room)
        return true;
    const size_t wanted = size_max(count, *room + *room / 2);
    void *items = NULL;
    memcpy(&items, pointer, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(pointer, &items, sizeof items);
    *room = wanted;
    return true;
}

void *array_allocate(size_t bytes) {
    void *data = NULL;
    if (posix_memalign(&data, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0)
        return NULL;
    if (bytes >= HUGE_PAGE)
        madvise(data, bytes, MADV_HUGEPAGE);
    return data;
}

void array_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                     size_t height, int threads) {
    const size_t across = (width + PIECE - 1) / PIECE;
#pragma omp parallel for num_threads(threads) if (width * height > WORTH_THREADS)
    for (size_t k = 0; k < height * across; k++) {
        const size_t row = k / across, done = k % across * PIECE;
        memcpy((char *)to + row * to_pitch + done, (const char *)from + row * from_pitch + done,
               size_min(PIECE, width - done));
    }
}
