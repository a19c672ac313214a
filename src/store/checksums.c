#include "store/checksums.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/checksum.h"
#include "base/file.h"

#define ATTRIBUTE "checksums"

enum { DIGITS = 16, FIELDS = 4, TEXT_SIZE = FIELDS * (DIGITS + 1), CHUNK = 65536 };

uint64_t checksums_stamp(const char *version, const char *config) {
    return checksum_text(checksum_text(1, version), config);
}

bool checksums_stands_at(int file, off_t offset, uint64_t stamp) {
    uint64_t found = 0;
    return file_read(file, offset - (off_t)sizeof found, sizeof found, &found) == 0 &&
           found == stamp;
}

/* A text of fixed length lies in the root's own header, which HDF5 guards with a checksum. */
static hid_t text_type(void) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, TEXT_SIZE);
    return type;
}

checksums checksums_read(hid_t file) {
    char text[TEXT_SIZE + 1] = "", *next = text;
    const hid_t type = text_type();
    const bool found = hdf_get_single(file, ATTRIBUTE, type, text);
    H5Tclose(type);
    uint64_t fields[FIELDS] = {0};
    for (size_t i = 0; found && i < FIELDS; i++)
        fields[i] = strtoull(next, &next, 16);
    return (checksums){fields[0], fields[1], fields[2], fields[3]};
}

bool checksums_write(hid_t file, const checksums *s) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64,
             s->offset, s->stamp, s->rest, s->layout);
    const hid_t type = text_type();
    H5Adelete(file, ATTRIBUTE);
    const bool ok = hdf_put_numbers(file, ATTRIBUTE, type, 0, text);
    H5Tclose(type);
    return ok;
}

bool checksums_create(hid_t file, size_t points, checksums *s) {
    const hid_t creation = hdf_contiguous_list();
    const hid_t space =
        H5Screate_simple(1, &(hsize_t){sizeof s->stamp + points * sizeof(uint32_t)}, NULL);
    const hid_t set = H5Dcreate_anon(file, H5T_NATIVE_UINT8, space, creation, H5P_DEFAULT);
    const haddr_t start = H5Oincr_refcount(set) >= 0 ? H5Dget_offset(set) : HADDR_UNDEF;
    H5Sclose(space);
    H5Pclose(creation);
    s->offset = start + sizeof s->stamp;
    return H5Dclose(set) >= 0 && start != HADDR_UNDEF &&
           file_write(hdf_descriptor(file), (off_t)start, sizeof s->stamp, &s->stamp) == 0;
}

uint64_t checksums_layout(hid_t file, const plan *p) {
    const hid_t set = H5Dopen2(file, p->columns.at[COLUMN_STATUS].name, H5P_DEFAULT);
    const uint64_t place = H5Dget_offset(set);
    H5Dclose(set);
    return checksum_add(place, p->columns.solved_bytes);
}

/* A dataset that is not there adds nothing. */
static bool add_dataset(hid_t file, const char *name, double *values, uint64_t *sum) {
    const htri_t exists = H5Lexists(file, name, H5P_DEFAULT);
    if (exists <= 0)
        return exists == 0;
    hdf_shape shape = {0};
    const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(set);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    shape.rank = shape.outer = H5Sget_simple_extent_ndims(space);
    bool ok = count >= 0 && shape.rank <= MAX_RANK &&
              H5Sget_simple_extent_dims(space, shape.size, NULL) >= 0;
    for (size_t first = 0; ok && first < (size_t)count; first += CHUNK) {
        const size_t length = size_min(CHUNK, (size_t)count - first);
        ok = hdf_move_range(set, HDF_READ, &shape, first, length, values);
        *sum = checksum_numbers(*sum, values, length);
    }
    H5Sclose(space);
    H5Dclose(set);
    return ok;
}

bool checksums_sum_rest(hid_t file, const plan *p, uint64_t *sum) {
    double *values = calloc(CHUNK, sizeof *values);
    bool ok = values != NULL;
    *sum = 1;
    for (const axis *a = p->axes; ok && a < p->axes + p->rank; a++)
        ok = add_dataset(file, a->name, values, sum);
    for (extent_id e = EXTENT_NONE + 1; ok && e < EXTENT_COUNT; e++)
        ok = !*extent_scale(&p->spec, e).name ||
             add_dataset(file, extent_scale(&p->spec, e).name, values, sum);
    for (column_id id = 0; ok && id < p->columns.count; id++)
        if (p->columns.at[id].source != SOURCE_SOLVER && !p->columns.at[id].foreign)
            ok = add_dataset(file, p->columns.at[id].name, values, sum);
    free(values);
    return ok;
}
