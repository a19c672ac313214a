#include "store/hdf.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/file.h"
#include "base/forks.h"

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
TAKEN_FOR_FORKS(guard)

static H5E_auto2_t outside_handler;
static void *outside_data;

void hdf_enter(void) {
    pthread_mutex_lock(&guard);
    H5Eget_auto2(H5E_DEFAULT, &outside_handler, &outside_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void hdf_leave(void) {
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, outside_handler, outside_data);
    pthread_mutex_unlock(&guard);
}

/* HDF5 refuses to open a file that the process holds in another way, unless the drivers differ.
 * The log driver with nothing to log is the usual one under another name. HDF5's locks fail on some
 * network mounts; a finished file never changes, and the writer has a lock of its own. */
static hid_t access_list(void) {
    const hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_log(list, NULL, 0, 0);
    H5Pset_sieve_buf_size(list, 0); /* a write is to fail at once, not as its dataset closes */
    H5Pset_fclose_degree(list, H5F_CLOSE_STRONG);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERSION_LE(1, 10, 99))
    H5Pset_file_locking(list, false, true);
#endif
    return list;
}

/* HDF5 that fails to write a file's first bytes complains at the process's exit. */
static bool has_room(const char *path) {
    static const char first_bytes[512];
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const int cause = file < 0 ? errno : file_write(file, 0, sizeof first_bytes, first_bytes);
    if (file >= 0)
        close(file);
    errno = cause;
    return cause == 0;
}

hid_t hdf_create_file(const char *path) {
    if (!has_room(path))
        return -1;
    const hid_t access = access_list(), creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* netCDF readers want the order of creation, and without times a repeated run is identical. */
    H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(creation, false);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    H5Pclose(creation);
    H5Pclose(access);
    return file;
}

hid_t hdf_open_file(const char *path, unsigned mode) {
    const hid_t access = access_list();
    if (mode == H5F_ACC_RDWR)
        H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    const hid_t file = H5Fopen(path, mode, access);
    H5Pclose(access);
    return file;
}

int hdf_descriptor(hid_t file) {
    int *descriptor = NULL;
    return H5Fget_vfd_handle(file, H5P_DEFAULT, (void **)&descriptor) >= 0 ? *descriptor : -1;
}

/* A file that fails to close stays with HDF5 half freed, and crashes the process at its exit. So
 * the rest of one that cannot be written goes to /dev/null. That cannot be cut to length, and need
 * not be if the file ends with something that has been written. */
static void abandon(hid_t file) {
    static const char filler[1 << 16];
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nowhere, hdf_descriptor(file));
    close(nowhere);
    for (int round = 0; round < 2; round++) /* the first after a failed flush may do nothing */
        H5Fflush(file, H5F_SCOPE_LOCAL);
    const hid_t space = H5Screate_simple(1, &(hsize_t){sizeof filler}, NULL);
    const hid_t set = H5Dcreate_anon(file, H5T_NATIVE_CHAR, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Oincr_refcount(set);
    H5Dwrite(set, H5T_NATIVE_CHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, filler);
    H5Dclose(set);
    H5Sclose(space);
    H5Fflush(file, H5F_SCOPE_LOCAL);
}

bool hdf_close_written(hid_t file) {
    if (file < 0 || H5Fflush(file, H5F_SCOPE_LOCAL) >= 0)
        return H5Fclose(file) >= 0;
    const int cause = errno;
    abandon(file);
    H5Fclose(file);
    errno = cause;
    return false;
}

hid_t hdf_contiguous_list(void) {
    const hid_t list = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(list, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(list, false);
    H5Pset_attr_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return list;
}

hid_t hdf_type(element_type type) {
    if (type == TYPE_DOUBLE)
        return H5T_NATIVE_DOUBLE;
    return type == TYPE_INT32 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT8;
}

bool hdf_put_numbers(hid_t object, const char *name, hid_t type, size_t count, const void *values) {
    const hsize_t size = count;
    const hid_t space = count ? H5Screate_simple(1, &size, NULL) : H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = H5Awrite(attribute, type, values) >= 0;
    H5Sclose(space);
    return H5Aclose(attribute) >= 0 && written;
}

bool hdf_put_text(hid_t object, const char *name, const char *text) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    const bool ok = hdf_put_numbers(object, name, type, 0, &text);
    H5Tclose(type);
    return ok;
}

bool hdf_get_single(hid_t object, const char *name, hid_t type, void *to) {
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool ok = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, to) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return ok;
}

hdf_shape hdf_shape_of(const plan *p, const column *c) {
    hdf_shape shape = {0};
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        if (c->source != SOURCE_TABLE || !axis_is_start(a)) {
            shape.axes[shape.rank] = a;
            shape.size[shape.rank++] = a->count;
        }
    shape.outer = shape.rank;
    for (int i = 0; i < 2 && c->extents[i] != EXTENT_NONE; i++)
        shape.size[shape.rank++] = p->columns.extents[c->extents[i]];
    return shape;
}

phrase hdf_dimensions_of(const plan *p, const column *c) {
    const hdf_shape shape = hdf_shape_of(p, c);
    phrase names = {0};
    for (int d = 0; d < shape.rank; d++)
        phrase_add(&names, "%s%s", d ? " " : "",
                   d < shape.outer ? shape.axes[d]->name
                                   : extent_scale(&p->spec, c->extents[d - shape.outer]).name);
    return names;
}

bool hdf_move_box(hid_t set, hdf_way way, const hdf_shape *shape, const size_t *first,
                  const size_t *count, double *values) {
    hsize_t corner[MAX_RANK], size[MAX_RANK];
    for (int d = 0; d < shape->rank; d++) {
        corner[d] = d < shape->outer ? first[d] : 0;
        size[d] = d < shape->outer ? count[d] : shape->size[d];
    }
    const hid_t stored = H5Dget_space(set), memory = H5Screate_simple(shape->rank, size, NULL);
    bool ok = shape->rank == 0 ||
              H5Sselect_hyperslab(stored, H5S_SELECT_SET, corner, NULL, size, NULL) >= 0;
    if (ok && way == HDF_READ)
        ok = H5Dread(set, H5T_NATIVE_DOUBLE, memory, stored, H5P_DEFAULT, values) >= 0;
    else if (ok)
        ok = H5Dwrite(set, H5T_NATIVE_DOUBLE, memory, stored, H5P_DEFAULT, values) >= 0;
    H5Sclose(memory);
    H5Sclose(stored);
    return ok;
}

/* The largest box that starts at entry `first` and covers consecutive entries, `most` at most. */
static size_t leading_box(const hdf_shape *shape, size_t first, size_t most, size_t *corner,
                          size_t *size) {
    size_t entries = 1;
    bool whole = true; /* the box spans every dimension so far */
    for (int d = shape->outer - 1; d >= 0; d--) {
        const size_t length = shape->size[d], fitting = most / entries;
        corner[d] = first % length;
        first /= length;
        size[d] = length - corner[d] < fitting ? length - corner[d] : fitting;
        size[d] = whole ? size[d] : 1;
        entries *= size[d];
        whole = whole && size[d] == length;
    }
    return entries;
}

bool hdf_move_range(hid_t set, hdf_way way, const hdf_shape *shape, size_t first, size_t count,
                    double *values) {
    size_t width = 1, corner[MAX_RANK] = {0}, size[MAX_RANK] = {0};
    for (int d = shape->outer; d < shape->rank; d++)
        width *= shape->size[d];
    for (size_t done = 0, entries; done < count; done += entries) {
        entries = leading_box(shape, first + done, count - done, corner, size);
        if (!hdf_move_box(set, way, shape, corner, size, values + done * width))
            return false;
    }
    return true;
}
