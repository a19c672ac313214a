/* Texts lie in HDF5's global heap, which has no checksum. On a damaged one HDF5 loops for ever or
 * writes out of bounds, so it is asked only where a text lies, and the heap is read here. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "store/hdf.h"

#define TAG "duffing: place in the heap"

/* As they lie in the file, little-endian. */
typedef struct __attribute__((packed)) {
    uint32_t length;
    uint64_t collection;
    uint32_t index;
} heap_place;

typedef struct {
    char signature[4];
    uint32_t version;
    uint64_t size;
} heap_collection;

/* Its bytes follow, padded to a multiple of 8. Index 0 is the free space at the end. */
typedef struct {
    uint16_t index, references[3];
    uint64_t size;
} heap_object;

/* A conversion that leaves the bytes as they are, and serves our own type alone. */
static herr_t keep_bytes(hid_t from, hid_t to, H5T_cdata_t *about, size_t count, size_t stride,
                         size_t background_stride, void *bytes, void *background, hid_t transfer) {
    (void)count, (void)stride, (void)background_stride, (void)bytes, (void)background,
        (void)transfer;
    if (about->command != H5T_CONV_INIT)
        return 0;
    char *tag = H5Tget_tag(to);
    const bool ours = tag && strcmp(tag, TAG) == 0 && H5Tis_variable_str(from) > 0;
    H5free_memory(tag);
    return ours ? 0 : -1;
}

static bool find_place(hid_t file, const char *name, heap_place *place) {
    const hid_t text = H5Tcopy(H5T_C_S1), raw = H5Tcreate(H5T_OPAQUE, sizeof *place);
    H5Tset_size(text, H5T_VARIABLE);
    H5Tset_tag(raw, TAG);
    const bool ok = H5Tregister(H5T_PERS_SOFT, "duffing", text, raw, keep_bytes) >= 0 &&
                    hdf_get_single(file, name, raw, place);
    H5Tunregister(H5T_PERS_SOFT, "duffing", -1, -1, keep_bytes);
    H5Tclose(raw);
    H5Tclose(text);
    return ok;
}

/* Where the bytes of the text begin, or 0. */
static off_t find_bytes(int file, const heap_place *place) {
    const off_t start = (off_t)le64toh(place->collection);
    heap_collection heap;
    if (file_read(file, start, sizeof heap, &heap) != 0 || memcmp(heap.signature, "GCOL", 4) != 0)
        return 0;
    const uint64_t end = le64toh(heap.size);
    heap_object object;
    for (uint64_t at = sizeof heap; at < end && end < INT32_MAX;) {
        if (file_read(file, start + (off_t)at, sizeof object, &object) != 0)
            return 0;
        const uint64_t size = le64toh(object.size);
        at += sizeof object;
        if (object.index == 0 || size > end)
            return 0;
        if (le16toh(object.index) == le32toh(place->index))
            return size == le32toh(place->length) ? start + (off_t)at : 0;
        at += (size + 7) / 8 * 8;
    }
    return 0;
}

char *hdf_get_text(hid_t file, const char *name) {
    heap_place place;
    const int descriptor = hdf_descriptor(file);
    const off_t at = find_place(file, name, &place) ? find_bytes(descriptor, &place) : 0;
    const size_t length = at ? le32toh(place.length) : 0;
    char *text = at ? calloc(length + 1, 1) : NULL;
    if (text && file_read(descriptor, at, length, text) == 0 && strlen(text) == length)
        return text;
    free(text);
    return NULL;
}
