#include "store/layout.h"

#include <hdf5_hl.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "store/hdf.h"

enum { CHUNK = 65536 }; /* numbers written at a time */

/* The CF conventions' way to name the values of a small integer. */
static bool put_flags(hid_t set, const char *const *names) {
    phrase meanings = {0};
    int8_t values[MAX_FLAGS];
    size_t count = 0;
    for (; names[count]; count++) {
        phrase_add(&meanings, "%s%s", count ? " " : "", names[count]);
        values[count] = (int8_t)count;
    }
    return hdf_put_numbers(set, "flag_values", H5T_NATIVE_INT8, count, values) &&
           hdf_put_text(set, "flag_meanings", meanings.text);
}

/* Negative on failure. Closing the file closes whatever a failure leaves open. */
static hid_t create_set(hid_t file, const dataset *d, const hdf_shape *shape) {
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    const hid_t space = H5Screate_simple(shape->rank, shape->size, NULL);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    const int8_t pending = STATUS_PENDING;
    H5Pset_fill_time(creation,
                     d->flags == status_names ? H5D_FILL_TIME_ALLOC : H5D_FILL_TIME_NEVER);
    if (d->flags == status_names)
        H5Pset_fill_value(creation, H5T_NATIVE_INT8, &pending);
    H5Pset_obj_track_times(creation, false);
    H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    const hid_t set =
        H5Dcreate2(file, d->name, hdf_type(d->type), space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(creation);
    const bool ok =
        hdf_put_text(set, "long_name", d->long_name) && (!d->flags || put_flags(set, d->flags));
    return ok ? set : -1;
}

/* Of axis `a`, or where that is NULL of extent `e`. */
static bool create_scale(hid_t file, const plan *p, const axis *a, extent_id e, size_t count) {
    const dataset d = a ? axis_scale(p, a) : dataset_describe(&p->recipe, &extent_scales[e]);
    const hdf_shape shape = {.rank = 1, .outer = 1, .size = {count}};
    const hid_t set = create_set(file, &d, &shape);
    double *values = malloc(CHUNK * sizeof *values);
    bool ok = values && H5DSset_scale(set, d.name) >= 0;
    for (size_t first = 0; ok && first < count; first += CHUNK) {
        const size_t length = count - first < CHUNK ? count - first : CHUNK;
        for (size_t i = 0; i < length; i++)
            values[i] =
                a ? plan_axis_value(p, a, first + i) : extent_value(&p->recipe, e, first + i);
        ok = hdf_move_range(set, HDF_WRITE, &shape, first, length, values);
    }
    free(values);
    return H5Dclose(set) >= 0 && ok;
}

static hid_t create_scaled_set(hid_t file, const plan *p, dataset_id id, const hdf_shape *shape) {
    for (int d = shape->outer; d < shape->rank; d++)
        if (H5Lexists(file, shape->scale[d], H5P_DEFAULT) <= 0 &&
            !create_scale(file, p, NULL, datasets[id].extents[d - shape->outer], shape->size[d]))
            return -1;
    const dataset own = dataset_describe(&p->recipe, &datasets[id]);
    const hid_t set = create_set(file, &own, shape);
    for (int d = 0; d < shape->rank; d++) {
        const hid_t scale = H5Dopen2(file, shape->scale[d], H5P_DEFAULT);
        if (H5DSattach_scale(set, scale, (unsigned)d) < 0 || H5Dclose(scale) < 0)
            return -1;
    }
    return set;
}

static bool create_contents(hid_t file, const plan *p, off_t *offsets) {
    const int version = FORMAT_VERSION;
    char *config = plan_config(p);
    bool ok = config && hdf_put_numbers(file, "format_version", H5T_NATIVE_INT, 0, &version) &&
              hdf_put_text(file, "duffing_version", DUFFING_VERSION) &&
              hdf_put_text(file, "config", config);
    free(config);
    for (const axis *a = p->axes; ok && a < p->axes + p->rank; a++)
        ok = create_scale(file, p, a, EXTENT_NONE, a->count);
    for (dataset_id id = 0; ok && id < POINT_DATASETS; id++) {
        if (!plan_yields(p, id))
            continue;
        const hdf_shape shape = hdf_shape_of(p, id, 0);
        const hid_t set = create_scaled_set(file, p, id, &shape);
        const haddr_t offset = H5Dget_offset(set);
        offsets[id] = (off_t)offset;
        ok = H5Dclose(set) >= 0 && offset != HADDR_UNDEF;
    }
    return ok;
}

bool layout_create(const char *path, const plan *p, off_t offsets[POINT_DATASETS]) {
    hdf_enter();
    const hid_t file = hdf_create_file(path);
    const bool made = file >= 0 && create_contents(file, p, offsets);
    const bool closed = H5Fclose(file) >= 0;
    hdf_leave();
    return made && closed;
}

bool layout_find(const char *path, const plan *p, off_t offsets[POINT_DATASETS]) {
    hdf_enter();
    const hid_t file = hdf_open_file(path, H5F_ACC_RDONLY);
    /* Tables without the rest of a file's completion are the trace of a crash within it. */
    bool ok = H5Lexists(file, extent_scales[EXTENT_ATTRACTOR].name, H5P_DEFAULT) == 0;
    for (dataset_id id = 0; ok && id < POINT_DATASETS; id++)
        if (plan_yields(p, id)) {
            const hid_t set = H5Dopen2(file, datasets[id].name, H5P_DEFAULT);
            const haddr_t offset = H5Dget_offset(set);
            offsets[id] = (off_t)offset;
            ok = H5Dclose(set) >= 0 && offset != HADDR_UNDEF;
        }
    H5Fclose(file);
    hdf_leave();
    return ok;
}

/* Returns the end of what it wrote. */
static double *spell_out_slice(const census *found, dataset_id id, size_t slice, size_t rows,
                               double *to) {
    if (id == DATASET_BASIN_ENTROPY) {
        *to = found->slices[slice].entropy;
        return to + 1;
    }
    for (size_t row = 0; row < rows; row++) {
        const double *entry = census_at(found, slice, row);
        if (id == DATASET_ATTRACTOR_STATE)
            for (int i = 0; i < found->dimension; i++)
                *to++ = entry ? entry[CENSUS_STATE + i] : NAN;
        else
            *to++ =
                entry ? entry[id == DATASET_ATTRACTOR_PERIOD ? CENSUS_PERIOD : CENSUS_FRACTION] : 0;
    }
    return to;
}

static bool write_table(hid_t file, const plan *p, dataset_id id, const census *found) {
    const size_t rows = found->most > 0 ? found->most : 1, batch = CHUNK / rows + 1;
    const hdf_shape shape = hdf_shape_of(p, id, rows);
    const hid_t set = create_scaled_set(file, p, id, &shape);
    double *values = malloc(batch * rows * (size_t)p->model.dimension * sizeof *values);
    bool ok = values != NULL;
    for (size_t first = 0; ok && first < found->slice_count; first += batch) {
        size_t count = 0;
        for (double *to = values; count < batch && first + count < found->slice_count; count++)
            to = spell_out_slice(found, id, first + count, rows, to);
        ok = hdf_move_range(set, HDF_WRITE, &shape, first, count, values);
    }
    free(values);
    return H5Dclose(set) >= 0 && ok;
}

bool layout_complete(const char *path, const plan *p, const char *backend, const census *found) {
    hdf_enter();
    const hid_t file = hdf_open_file(path, H5F_ACC_RDWR);
    bool ok = file >= 0;
    for (dataset_id id = POINT_DATASETS; ok && p->basins && id < DATASET_COUNT; id++)
        ok = write_table(file, p, id, found);
    ok = ok && hdf_put_text(file, "backend", backend);
    const bool closed = H5Fclose(file) >= 0;
    hdf_leave();
    return ok && closed;
}
