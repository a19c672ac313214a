/* Entries of one size that lie side by side in a file, such as a dataset's. A system call costs as
 * much as copying some kilobytes, so entries that are near each other are moved together. Each
 * function gives 0 or an errno, and goes fastest where the indices rise. */
#ifndef DUFFING_STORE_SHELF_H
#define DUFFING_STORE_SHELF_H

#include <stddef.h>
#include <sys/types.h>

typedef struct {
    int file;
    off_t offset; /* of entry 0 */
    size_t size;  /* of an entry */
} shelf;

static inline off_t shelf_place(shelf s, size_t index) {
    return s.offset + (off_t)(index * s.size);
}

int shelf_read(shelf s, const size_t *indices, size_t count, void *to);

int shelf_write(shelf s, const size_t *indices, size_t count, const void *from);

/* Writes entry order[k] of `from` at indices[k]. It reads the gaps between them and writes those
 * back, so no other thread may write to the shelf meanwhile. */
int shelf_merge(shelf s, const size_t *indices, const size_t *order, size_t count,
                const void *from);

#endif
