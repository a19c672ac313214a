#include "store/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5_hl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/limit_sets.h"
#include "base/file.h"
#include "plan/config.h"
#include "plan/design_axes.h"
#include "plan/table.h"
#include "store/checksums.h"
#include "store/destination.h"

static bool check_signature(const char *path, failure *why) {
    static const char signature[] = "\x89HDF\r\n\x1a\n";
    char start[sizeof signature] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool readable = file >= 0 && read(file, start, sizeof start - 1) >= 0;
    const int cause = errno;
    if (file >= 0)
        close(file);
    if (!readable)
        return FAIL(why, "cannot read %s: %s", path, strerror(cause));
    return strcmp(start, signature) == 0 ||
           FAIL(why, "%s is not a result file: it is not in HDF5 format", path);
}

/* The rank, or -1 if there is no such dataset. */
static int stored_size(hid_t file, const char *name, hsize_t size[H5S_MAX_RANK]) {
    const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(set);
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    H5Sclose(space);
    H5Dclose(set);
    return rank;
}

static int column_size(const reader *r, const column *c, hsize_t size[H5S_MAX_RANK]) {
    if (!r->held)
        return stored_size(r->handle, c->name, size);
    size_t own[MAX_RANK];
    const int rank = held_size(r->held, c->name, hdf_dimensions_of(&r->plan, c).text, own);
    for (int d = 0; d < rank; d++)
        size[d] = own[d];
    return rank;
}

static bool has_dataset(const reader *r, const char *name) {
    return r->held ? held_find(r->held, name) != NULL : H5Lexists(r->handle, name, H5P_DEFAULT) > 0;
}

static bool read_design_column(const reader *r, design_column *c, size_t rows) {
    const hdf_shape shape = {.rank = 1, .outer = 1, .size = {rows}};
    const hid_t set = H5Dopen2(r->handle, c->name, H5P_DEFAULT);
    bool ok = hdf_move_range(set, HDF_READ, &shape, 0, rows, c->value.list);
    H5Dclose(set);
    for (size_t i = 0; ok && i < rows; i++)
        ok = isfinite(c->value.list[i]);
    return ok;
}

/* The config has only a summary of the table of --points. */
static bool read_design(reader *r, failure *why) {
    design *d = r->settings.points;
    hsize_t size[H5S_MAX_RANK];
    if (!d || design_has_numbers(d))
        return true;
    for (const design_column *c = d->columns; c < d->columns + d->count; c++)
        if (stored_size(r->handle, c->name, size) != 1 || size[0] != d->rows)
            return FAIL(why, "the dataset %s is missing, or does not fit the config", c->name);
    if (!design_allocate(d, why))
        return false;
    for (design_column *c = d->columns; c < d->columns + d->count; c++)
        if (!read_design_column(r, c, d->rows))
            return FAIL(why, "cannot read the dataset %s", c->name);
    r->design_differs = design_survey(d) != d->checksum;
    return true;
}

static bool make_plan(reader *r, failure *why) {
    if (!plan_make(&r->plan, &r->settings, why))
        return false;
    r->awaits_basins = r->plan.basins && !r->backend;
    r->plan.basins = r->plan.basins && r->backend;
    return true;
}

static bool read_attributes(reader *r, failure *why) {
    int format = 0;
    r->config = hdf_get_text(r->handle, "config");
    r->backend = hdf_get_text(r->handle, "backend");
    r->version = hdf_get_text(r->handle, "duffing_version");
    const bool numbered = hdf_get_single(r->handle, "format_version", H5T_NATIVE_INT, &format);
    if (numbered && r->version && format > FORMAT_VERSION)
        return FAIL(why,
                    "%s has format version %d, which is newer than this duffing's %d; update "
                    "duffing to read it",
                    r->path, format, FORMAT_VERSION);
    if (H5Aexists(r->handle, "duffing_version") == 0)
        return FAIL(why, "%s is an HDF5 file, but not one that duffing wrote", r->path);
    if (format < 1 || !r->config || !r->version || (!r->backend && H5Aexists(r->handle, "backend")))
        return FAIL(why, "%s is damaged: its attributes cannot be read", r->path);
    const checksums s = checksums_read(r->handle);
    r->config_differs = s.offset && s.stamp != checksums_stamp(r->version, r->config);
    if (config_parse(&r->settings, r->config, "config", why) && read_design(r, why) &&
        make_plan(r, why))
        return true;
    why->code = DUFFING_FAILED;
    return FAIL_AT(why, "%s is damaged: ", r->path);
}

static bool is_stored(const reader *r, const column *c) {
    hsize_t size[H5S_MAX_RANK];
    const hdf_shape shape = hdf_shape_of(&r->plan, c);
    return column_size(r, c, size) == shape.rank &&
           memcmp(size, shape.size, (size_t)shape.rank * sizeof *size) == 0;
}

/* Of the dimension that follows the sweep's. 0 if there is none, or it is longer than `most`. */
static int stored_extent(const reader *r, column_id id, double most) {
    hsize_t size[H5S_MAX_RANK];
    const column *c = &r->plan.columns.at[id];
    const int d = hdf_shape_of(&r->plan, c).outer;
    return column_size(r, c, size) > d && (double)size[d] <= most ? (int)size[d] : 0;
}

/* How much a run keeps of each orbit is for its own release to choose. */
static void believe_extents(reader *r) {
    run_spec *s = &r->plan.spec;
    const int history = stored_extent(r, COLUMN_LYAPUNOV_HISTORY, fmin(s->periods, MAX_HISTORY));
    const int attractors = stored_extent(r, COLUMN_ATTRACTOR_PERIOD, MAX_ATTRACTORS);
    s->history = history > 0 ? history : s->history;
    s->poincare = stored_extent(r, COLUMN_POINCARE, option_find("poincare")->most);
    s->trajectory =
        stored_extent(r, COLUMN_TRAJECTORY, fmin((double)spec_length(s) * s->samples, INT32_MAX)) /
        s->samples;
    plan_list_columns(&r->plan, &(failure){0}); /* as it has once before */
    columns_resize(&r->plan.columns, EXTENT_ATTRACTOR, (size_t)fmax(1, attractors));
}

static void believe_rows(reader *r) {
    hsize_t size[H5S_MAX_RANK];
    if (column_size(r, &r->plan.columns.at[COLUMN_POINCARE], size) == 3 && size[0] > 0 &&
        (double)size[0] <= MAX_POINTS && size[1] > 0 && size[1] <= MAX_PERIOD)
        table_resize(&r->plan, size[0], (int)size[1]);
}

/* Of the i-th dataset. False past the last. */
static bool name_dataset(const reader *r, size_t i, column *c) {
    const ssize_t length = !r->held ? H5Lget_name_by_idx(r->handle, ".", H5_INDEX_NAME, H5_ITER_INC,
                                                         i, c->name, sizeof c->name, H5P_DEFAULT)
                           : i < r->held->count
                               ? snprintf(c->name, sizeof c->name, "%s", r->held->arrays[i].name)
                               : -1;
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (length < 0 || strspn(c->name, plain) != (size_t)length)
        *c->name = '\0';
    return length >= 0;
}

static bool is_labelled_numbers(const reader *r, const char *name) {
    if (r->held)
        return settings_find_parameter(&r->settings, name) == NO_PARAMETER &&
               strcmp(name, held_find(r->held, name)->dimensions) != 0;
    const hid_t set = H5Dopen2(r->handle, name, H5P_DEFAULT), type = H5Dget_type(set);
    const bool is = H5Aexists(set, "long_name") > 0 && H5DSis_scale(set) <= 0 &&
                    (H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER);
    H5Tclose(type);
    H5Dclose(set);
    return is;
}

/* Any other dataset counts if it has a plain name, a long_name, and a number for each point. */
static void adopt_foreign(reader *r) {
    column_list *list = &r->plan.columns;
    column c = {.source = SOURCE_STUDY, .foreign = true, .width = 1, .bytes = sizeof(double)};
    for (size_t i = 0; list->count < MAX_COLUMNS && name_dataset(r, i, &c); i++)
        if (*c.name && !columns_use_name(list, c.name) && !design_find(&r->plan, c.name) &&
            is_labelled_numbers(r, c.name) && is_stored(r, &c))
            list->at[list->count++] = c;
}

/* One whose header is damaged has no size to believe, but is not absent either. */
static bool is_unreadable(const reader *r, const column *c) {
    hsize_t size[H5S_MAX_RANK];
    return has_dataset(r, c->name) && column_size(r, c, size) < 0;
}

static bool refuse_dataset(const reader *r, const column *c, failure *why) {
    if (r->held)
        return REFUSE(why,
                      "the result's %s is missing, or does not fit its config; a selection may "
                      "cut only the axes of parameters and starts, and at= chooses along the rest",
                      c->name);
    return FAIL(why, "%s is damaged: the dataset %s is missing, or does not fit the config",
                r->path, c->name);
}

/* A file has the datasets of the release that wrote it, which need not be ours. */
static bool find_columns(reader *r, failure *why) {
    column_list *list = &r->plan.columns;
    if (r->settings.follow)
        believe_rows(r);
    const size_t expected = list->solved_bytes;
    if (!r->settings.follow)
        believe_extents(r);
    for (column *c = list->at; c < list->at + list->count; c++) {
        if (!*c->name || (c->width > 0 && is_stored(r, c)))
            continue;
        if (c->width > 0 ? c->essential || has_dataset(r, c->name) : is_unreadable(r, c))
            return refuse_dataset(r, c, why);
        c->width = 0;
    }
    columns_resize(list, EXTENT_NONE, 1);
    r->lacks_datasets = list->solved_bytes != expected;
    adopt_foreign(r);
    return true;
}

static bool load(reader *r, failure *why) {
    hdf_enter();
    r->handle = hdf_open_file(r->path, H5F_ACC_RDONLY);
    const bool ok = (r->handle >= 0 || FAIL(why, "%s is truncated or damaged", r->path)) &&
                    read_attributes(r, why) && find_columns(r, why);
    hdf_leave();
    return ok;
}

reader *reader_open(const char *path, failure *why) {
    reader *r = allocated(malloc(sizeof *r), why);
    if (!r)
        return NULL;
    *r = (reader){.path = strdup(path), .handle = -1};
    settings_init(&r->settings);
    errno = 0;
    if ((r->path || NO_MEMORY(why)) && check_signature(path, why) && load(r, why))
        return r;
    const int cause = file_is_fault(errno) ? errno : 0;
    if (cause)
        (void)FAIL(why, "cannot read %s: %s", path,
                   cause == EWOULDBLOCK ? "a program that has it open holds a lock on it"
                                        : strerror(cause));
    reader_close(r);
    errno = cause;
    return NULL;
}

static bool load_held(reader *r, failure *why) {
    const held_result *h = r->held;
    r->config = strdup(h->config), r->version = strdup(h->version);
    r->backend = h->backend ? strdup(h->backend) : NULL;
    return ((r->config && r->version && (r->backend || !h->backend)) || NO_MEMORY(why)) &&
           config_parse(&r->settings, r->config, "config", why) &&
           held_fit_settings(h, &r->settings, why) && make_plan(r, why) &&
           (r->path = allocated(h->name ? strdup(h->name) : destination_stem(&r->plan), why)) &&
           find_columns(r, why) && held_check_scales(h, &r->plan, why);
}

reader *reader_open_held(const held_result *held, failure *why) {
    reader *r = allocated(malloc(sizeof *r), why);
    if (!r)
        return NULL;
    *r = (reader){.handle = -1, .held = held};
    settings_init(&r->settings);
    if (load_held(r, why))
        return r;
    reader_close(r);
    return NULL;
}

void reader_close(reader *r) {
    if (!r)
        return;
    if (r->handle >= 0) {
        hdf_enter();
        H5Fclose(r->handle);
        hdf_leave();
    }
    plan_free(&r->plan);
    settings_free(&r->settings);
    free(r->path);
    free(r->config);
    free(r->backend);
    free(r->version);
    free(r);
}

bool reader_is_of_other_version(const char *path) {
    failure ignored;
    if (!check_signature(path, &ignored))
        return false;
    int format = 0;
    hdf_enter();
    const hid_t file = hdf_open_file(path, H5F_ACC_RDONLY);
    char *version = hdf_get_text(file, "duffing_version");
    const bool other = version && hdf_get_single(file, "format_version", H5T_NATIVE_INT, &format) &&
                       (format > FORMAT_VERSION || strcmp(version, DUFFING_VERSION) != 0);
    H5Fclose(file);
    hdf_leave();
    free(version);
    return other;
}

/* Callers use flags and labels as indices. */
static bool in_range(const column *c, const double *values, size_t count) {
    for (size_t i = 0; c->end > 0 && i < count * c->width; i++)
        if (!(values[i] >= c->least && values[i] < c->end))
            return false;
    return true;
}

/* The part is in entries, and its box along the axes alone. */
static bool fetch_held(const reader *r, const column *c, held_part part, double *values,
                       failure *why) {
    const hdf_shape shape = hdf_shape_of(&r->plan, c);
    size_t box[MAX_RANK];
    for (int d = 0; part.box && d < shape.rank; d++)
        box[d] = d < shape.outer ? part.box[d] : shape.size[d];
    const held_part numbers = {part.corner, part.box ? box : NULL,
                               part.box ? 0 : part.first * c->width, part.count * c->width};
    return (held_read(r->held, c, hdf_dimensions_of(&r->plan, c).text, numbers, values) &&
            in_range(c, values, part.count)) ||
           REFUSE(why, "the result's %s has values that no run gives", c->name);
}

/* A box if `sizes` is given, else a range. */
static bool fetch_stored(const reader *r, column_id id, size_t first, size_t count,
                         const size_t *sizes, double *values, failure *why) {
    const column *c = &r->plan.columns.at[id];
    const hdf_shape shape = hdf_shape_of(&r->plan, c);
    size_t corner[MAX_RANK] = {0};
    for (int a = 0; sizes && a < r->plan.rank; a++) {
        corner[a] = axis_index(&r->plan.axes[a], first);
        count *= sizes[a];
    }
    if (r->held)
        return fetch_held(r, c, (held_part){corner, sizes, first, count}, values, why);
    hdf_enter();
    const hid_t set = H5Dopen2(r->handle, c->name, H5P_DEFAULT);
    const bool ok = sizes ? hdf_move_box(set, HDF_READ, &shape, corner, sizes, values)
                          : hdf_move_range(set, HDF_READ, &shape, first, count, values);
    H5Dclose(set);
    hdf_leave();
    return (ok && in_range(c, values, count)) ||
           FAIL(why, "%s is damaged: cannot read the dataset %s", r->path, c->name);
}

/* A crash can leave anything at a point that is still pending. */
static bool fetch(const reader *r, column_id id, size_t first, size_t count, const size_t *sizes,
                  double *values, failure *why) {
    if (!fetch_stored(r, id, first, count, sizes, values, why))
        return false;
    if (r->backend || id == COLUMN_STATUS)
        return true;
    size_t points = count;
    for (int a = 0; sizes && a < r->plan.rank; a++)
        points *= sizes[a];
    const size_t width = plan_width(&r->plan, id);
    double *statuses = malloc((points + 1) * sizeof *statuses);
    const bool ok = (statuses || NO_MEMORY(why)) &&
                    fetch_stored(r, COLUMN_STATUS, first, count, sizes, statuses, why);
    for (size_t i = 0; ok && i < points * width; i++)
        if (statuses[i / width] == STATUS_PENDING)
            values[i] = r->plan.columns.at[id].type == TYPE_DOUBLE ? NAN : 0;
    free(statuses);
    return ok;
}

bool reader_range(const reader *r, column_id id, size_t first, size_t count, double *values,
                  failure *why) {
    return fetch(r, id, first, count, NULL, values, why);
}

bool reader_box(const reader *r, column_id id, size_t corner, const size_t *count, double *values,
                failure *why) {
    return fetch(r, id, corner, 1, count, values, why);
}
