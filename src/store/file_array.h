/* Entries of one size that lie side by side in a file, such as a dataset's. A system call costs as
 * much as copying some kilobytes, so entries that are near each other are moved together. Each
 * function gives 0 or an errno, and goes fastest where the indices rise. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

typedef struct {
    int file;
    off_t offset; /* of entry 0 */
    size_t size;  /* of an entry */
} file_array;

static inline off_t file_array_place(file_array s, size_t index) {
    return s.offset + (off_t)(index * s.size);
}

int file_array_read(file_array s, const size_t *indices, size_t count, void *to);

int file_array_write(file_array s, const size_t *indices, size_t count, const void *from);

/* Writes entry order[k] of `from` at indices[k]. It reads the gaps between them and writes those
 * back, so no other thread may write to the array meanwhile. */
int file_array_merge(file_array s, const size_t *indices, const size_t *order, size_t count,
                     const void *from);
