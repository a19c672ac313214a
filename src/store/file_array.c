#include "store/file_array.h"

#include <string.h>

#include "base/file.h"

enum { WIDEST_GAP = 4096, LONGEST_SPAN = 1 << 15 }; /* bytes */

/* How many of the indices follow the first without a gap, itself included. */
static size_t leading_run(const size_t *indices, size_t count) {
    size_t length = 1;
    while (length < count && indices[length] == indices[0] + length)
        length++;
    return length;
}

/* The entries that one call is to move, and the bytes from the first to the end of the last. */
typedef struct {
    size_t length, bytes;
} span;

static span leading_span(file_array s, const size_t *indices, size_t count) {
    size_t k = 1;
    while (k < count && indices[k] > indices[k - 1] &&
           (indices[k] - indices[k - 1] - 1) * s.size <= WIDEST_GAP &&
           (indices[k] - indices[0] + 1) * s.size <= LONGEST_SPAN)
        k++;
    return (span){k, (indices[k - 1] - indices[0] + 1) * s.size};
}

int file_array_read(file_array s, const size_t *indices, size_t count, void *to) {
    char buffer[LONGEST_SPAN];
    int error = 0;
    for (size_t first = 0, length; !error && first < count; first += length) {
        const size_t *own = indices + first;
        char *into = (char *)to + first * s.size;
        const span near = leading_span(s, own, count - first);
        length = leading_run(own, count - first);
        if (length >= near.length) {
            error = file_read(s.file, file_array_place(s, *own), length * s.size, into);
            continue;
        }
        length = near.length;
        error = file_read(s.file, file_array_place(s, *own), near.bytes, buffer);
        for (size_t k = 0; !error && k < length; k++)
            memcpy(into + k * s.size, buffer + (own[k] - *own) * s.size, s.size);
    }
    return error;
}

int file_array_write(file_array s, const size_t *indices, size_t count, const void *from) {
    int error = 0;
    for (size_t first = 0, length; !error && first < count; first += length) {
        const off_t place = file_array_place(s, indices[first]);
        length = leading_run(indices + first, count - first);
        error = file_write(s.file, place, length * s.size, (const char *)from + first * s.size);
    }
    return error;
}

int file_array_merge(file_array s, const size_t *indices, const size_t *order, size_t count,
                     const void *from) {
    char buffer[LONGEST_SPAN];
    int error = 0;
    for (size_t first = 0, length; !error && first < count; first += length) {
        const size_t *own = indices + first;
        const off_t place = file_array_place(s, *own);
        const span near = leading_span(s, own, count - first);
        length = near.length;
        if (length == 1) {
            error = file_write(s.file, place, s.size, (const char *)from + order[first] * s.size);
            continue;
        }
        if (near.bytes > length * s.size)
            error = file_read(s.file, place, near.bytes, buffer);
        for (size_t k = 0; k < length; k++)
            memcpy(buffer + (own[k] - *own) * s.size,
                   (const char *)from + order[first + k] * s.size, s.size);
        error = error ? error : file_write(s.file, place, near.bytes, buffer);
    }
    return error;
}
