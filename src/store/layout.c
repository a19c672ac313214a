#include "store/layout.h"

#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "plan/wording.h"
#include "solve/results.h"
#include "store/checksums.h"

enum { CHUNK = 65536 }; /* numbers written at a time */

/* The CF conventions' way to name the values of a small integer. */
static bool put_flags(hid_t set, const char *const *names) {
    int8_t values[MAX_DIM]; /* the variables are the most */
    size_t count = 0;
    for (; names[count]; count++)
        values[count] = (int8_t)count;
    char *meanings = wording_flags(names);
    const bool ok = meanings &&
                    hdf_put_numbers(set, "flag_values", H5T_NATIVE_INT8, count, values) &&
                    hdf_put_text(set, "flag_meanings", meanings);
    free(meanings);
    return ok;
}

static bool is_of_variables(extent_id e) {
    return e == EXTENT_VARIABLE || e == EXTENT_EARLIER_VARIABLE;
}

/* Of the dataset that has the variables' names along that scale. It gives way to a user's name. */
static column names_along(const plan *p, extent_id e) {
    column c = {.long_name = {"name of the state variable"}};
    int length = snprintf(c.name, sizeof c.name, "%.16s_name", extent_scale(&p->spec, e).name);
    while (settings_find_parameter(p->settings, c.name) != NO_PARAMETER ||
           columns_use_name(&p->columns, c.name))
        c.name[length++] = '_';
    return c;
}

/* And their way to say which datasets are further coordinates: the columns of --points along
 * `row`, and the variables' names. */
static bool put_coordinates(hid_t set, const plan *p, const column *c) {
    char names[MAX_PARAMETERS * NAME_SIZE + 2 * COLUMN_NAME_SIZE], *end = names;
    for (int i = 0; i < p->along_rows_count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), p->along_rows[i].name);
    for (size_t i = 0; i < COUNT_OF(c->extents); i++)
        if (is_of_variables(c->extents[i]))
            end = stpcpy(stpcpy(end, end > names ? " " : ""), names_along(p, c->extents[i]).name);
    return end == names || hdf_put_text(set, "coordinates", names);
}

/* Negative on failure. Closing the file closes whatever a failure leaves open. */
static hid_t create_set(hid_t file, const column *d, const hdf_shape *shape) {
    const hid_t creation = hdf_contiguous_list();
    const hid_t space = H5Screate_simple(shape->rank, shape->size, NULL);
    if (d->flags == status_names) {
        H5Pset_fill_time(creation, H5D_FILL_TIME_ALLOC);
        H5Pset_fill_value(creation, H5T_NATIVE_INT8, &(int8_t){STATUS_PENDING});
    }
    const hid_t set =
        H5Dcreate2(file, d->name, hdf_type(d->type), space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(creation);
    const bool ok =
        hdf_put_text(set, "long_name", d->long_name[0]) && (!d->flags || put_flags(set, d->flags));
    return ok ? set : -1;
}

/* The scale itself keeps its numbers, which released programs read. */
static bool create_names(hid_t file, const plan *p, extent_id e, hid_t scale) {
    const column c = names_along(p, e);
    const hid_t creation = hdf_contiguous_list(), text = H5Tcopy(H5T_C_S1);
    const hid_t space = H5Screate_simple(1, &(hsize_t){(hsize_t)p->model.dimension}, NULL);
    H5Tset_size(text, H5T_VARIABLE);
    H5Tset_cset(text, H5T_CSET_UTF8);
    H5Pset_fill_time(creation, H5D_FILL_TIME_IFSET);
    const hid_t set = H5Dcreate2(file, c.name, text, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    const bool ok = H5Dwrite(set, text, H5S_ALL, H5S_ALL, H5P_DEFAULT, p->model.variables) >= 0 &&
                    hdf_put_text(set, "long_name", c.long_name[0]) &&
                    H5DSattach_scale(set, scale, 0) >= 0;
    H5Sclose(space);
    H5Tclose(text);
    H5Pclose(creation);
    return H5Dclose(set) >= 0 && ok;
}

/* Of axis `a`, or where that is NULL of extent `e`. */
static bool create_scale(hid_t file, const plan *p, const axis *a, extent_id e, size_t count) {
    const column d = a ? axis_scale(p, a) : extent_scale(&p->spec, e);
    const hdf_shape shape = {.rank = 1, .outer = 1, .size = {count}};
    const hid_t set = create_set(file, &d, &shape);
    double *values = malloc(CHUNK * sizeof *values);
    bool ok = values && H5DSset_scale(set, d.name) >= 0;
    for (size_t first = 0; ok && first < count; first += CHUNK) {
        const size_t length = count - first < CHUNK ? count - first : CHUNK;
        for (size_t i = 0; i < length; i++)
            values[i] = a ? plan_axis_value(p, a, first + i) : extent_value(&p->spec, e, first + i);
        ok = hdf_move_range(set, HDF_WRITE, &shape, first, length, values);
    }
    free(values);
    ok = ok && (!is_of_variables(e) || create_names(file, p, e, set));
    return H5Dclose(set) >= 0 && ok;
}

static hid_t create_scaled_set(hid_t file, const plan *p, const column *c, const hdf_shape *shape) {
    column scales[2];
    for (int i = 0; i < shape->rank - shape->outer; i++) {
        scales[i] = extent_scale(&p->spec, c->extents[i]);
        if (H5Lexists(file, scales[i].name, H5P_DEFAULT) <= 0 &&
            !create_scale(file, p, NULL, c->extents[i], shape->size[shape->outer + i]))
            return -1;
    }
    const hid_t set = create_set(file, c, shape);
    for (int d = 0; d < shape->rank; d++) {
        const char *name = d < shape->outer ? shape->axes[d]->name : scales[d - shape->outer].name;
        const hid_t scale = H5Dopen2(file, name, H5P_DEFAULT);
        if (H5DSattach_scale(set, scale, (unsigned)d) < 0 || H5Dclose(scale) < 0)
            return -1;
    }
    return put_coordinates(set, p, c) ? set : -1;
}

static bool create_design_column(hid_t file, const plan *p, const axis *a) {
    const column d = axis_scale(p, a);
    const hdf_shape shape = {.rank = 1, .outer = 1, .size = {a->count}};
    const hid_t set = create_set(file, &d, &shape);
    const hid_t scale = H5Dopen2(file, plan_axis(p, AXIS_ROW)->name, H5P_DEFAULT);
    const bool ok =
        H5DSattach_scale(set, scale, 0) >= 0 &&
        hdf_move_range(set, HDF_WRITE, &shape, 0, a->count, p->settings->parameters[a->id].list);
    return H5Dclose(scale) >= 0 && H5Dclose(set) >= 0 && ok;
}

static bool create_contents(hid_t file, const plan *p, off_t *offsets) {
    const int version = FORMAT_VERSION;
    char *config = plan_config(p);
    checksums s = {.stamp = config ? checksums_stamp(DUFFING_VERSION, config) : 0};
    bool ok = config && hdf_put_numbers(file, "format_version", H5T_NATIVE_INT, 0, &version) &&
              hdf_put_text(file, "duffing_version", DUFFING_VERSION) &&
              hdf_put_text(file, "config", config) && checksums_create(file, p->points, &s);
    free(config);
    offsets[COLUMN_CHECKSUM] = (off_t)s.offset;
    for (const axis *a = p->axes; ok && a < p->axes + p->rank; a++)
        ok = create_scale(file, p, a, EXTENT_NONE, a->count);
    for (int i = 0; ok && i < p->along_rows_count; i++)
        ok = create_design_column(file, p, &p->along_rows[i]);
    for (column_id id = 0; ok && id < p->columns.count; id++) {
        if (!column_is_by_point(&p->columns.at[id]))
            continue;
        const hdf_shape shape = hdf_shape_of(p, &p->columns.at[id]);
        const hid_t set = create_scaled_set(file, p, &p->columns.at[id], &shape);
        const haddr_t offset = H5Dget_offset(set);
        offsets[id] = (off_t)offset;
        ok = H5Dclose(set) >= 0 && offset != HADDR_UNDEF;
    }
    s.layout = checksums_layout(file, p);
    return ok && checksums_write(file, &s);
}

bool layout_create(const char *path, const plan *p, off_t offsets[MAX_COLUMNS]) {
    hdf_enter();
    const hid_t file = hdf_create_file(path);
    const bool made = file >= 0 && create_contents(file, p, offsets);
    const bool closed = hdf_close_written(file);
    hdf_leave();
    return made && closed;
}

bool layout_find(const char *path, const plan *p, off_t offsets[MAX_COLUMNS]) {
    hdf_enter();
    const hid_t file = hdf_open_file(path, H5F_ACC_RDONLY);
    /* Tables without the rest of a file's completion are the trace of a crash within it. */
    const bool untouched =
        H5Lexists(file, extent_scale(&p->spec, EXTENT_ATTRACTOR).name, H5P_DEFAULT) == 0;
    bool ok = true;
    const checksums s = checksums_read(file);
    offsets[COLUMN_CHECKSUM] =
        checksums_stands_at(hdf_descriptor(file), (off_t)s.offset, s.stamp) ? (off_t)s.offset : 0;
    for (column_id id = 0; ok && id < p->columns.count; id++)
        if (column_is_by_point(&p->columns.at[id])) {
            const hid_t set = H5Dopen2(file, p->columns.at[id].name, H5P_DEFAULT);
            const haddr_t offset = H5Dget_offset(set);
            offsets[id] = (off_t)offset;
            ok = H5Dclose(set) >= 0 && offset != HADDR_UNDEF;
        }
    H5Fclose(file);
    hdf_leave();
    return ok && untouched;
}

static bool write_table(hid_t file, const plan *p, column_id id, const attractor_list *found) {
    const column *c = &p->columns.at[id];
    const size_t rows = p->columns.extents[EXTENT_ATTRACTOR], batch = CHUNK / rows + 1;
    const hdf_shape shape = hdf_shape_of(p, c);
    const hid_t set = create_scaled_set(file, p, c, &shape);
    double *values = malloc(batch * c->width * sizeof *values);
    bool ok = values != NULL;
    for (size_t first = 0; ok && first < found->slice_count; first += batch) {
        size_t count = 0;
        for (double *to = values; count < batch && first + count < found->slice_count; count++)
            to = results_tabulate(found, id, first + count, rows, to);
        ok = hdf_move_range(set, HDF_WRITE, &shape, first, count, values);
    }
    free(values);
    return H5Dclose(set) >= 0 && ok;
}

bool layout_complete(const char *path, const plan *p, const char *backend,
                     const attractor_list *found) {
    hdf_enter();
    const hid_t file = hdf_open_file(path, H5F_ACC_RDWR);
    bool ok = file >= 0;
    for (column_id id = 0; ok && p->basins && id < p->columns.count; id++)
        ok = p->columns.at[id].source != SOURCE_TABLE || write_table(file, p, id, found);
    checksums s = checksums_read(file);
    ok = ok && (!s.offset || (checksums_sum_rest(file, p, &s.rest) && checksums_write(file, &s))) &&
         hdf_put_text(file, "backend", backend);
    const bool closed = hdf_close_written(file);
    hdf_leave();
    return ok && closed;
}
