#include "store/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/atlas.h"
#include "base/file.h"
#include "kernels/job.h"
#include "options/config.h"
#include "store/hdf.h"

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

static bool read_attributes(reader *r, failure *why) {
    int format = 0;
    r->config = hdf_get_text(r->handle, "config");
    r->backend = hdf_get_text(r->handle, "backend");
    r->version = hdf_get_text(r->handle, "duffing_version");
    const bool numbered = hdf_get_int(r->handle, "format_version", &format);
    if (numbered && r->version && format > FORMAT_VERSION)
        return FAIL(why,
                    "%s has format version %d, which is newer than this duffing's %d; update "
                    "duffing to read it",
                    r->path, format, FORMAT_VERSION);
    if (format < 1 || !r->config || !r->version)
        return FAIL(why, "%s is an HDF5 file, but not one that duffing wrote", r->path);
    if (config_parse(&r->settings, r->config, "config", why) &&
        plan_make(&r->plan, &r->settings, why)) {
        r->awaits_basins = r->plan.basins && !r->backend;
        r->plan.basins = r->plan.basins && r->backend;
        return true;
    }
    why->code = DUFFING_FAILED;
    return FAIL_AT(why, "%s is damaged: ", r->path);
}

/* The rank, or -1 if there is no such dataset. */
static int stored_size(hid_t file, const char *name, hsize_t size[H5S_MAX_RANK]) {
    const hid_t set = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(set);
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    H5Sclose(space);
    H5Dclose(set);
    return rank;
}

static bool check_shapes(reader *r, failure *why) {
    hsize_t size[H5S_MAX_RANK];
    if (stored_size(r->handle, extent_scales[EXTENT_ATTRACTOR].name, size) == 1 &&
        size[0] <= MAX_ATTRACTORS)
        r->attractors = size[0];
    for (dataset_id id = 0; id < DATASET_COUNT; id++) {
        const hdf_shape shape = hdf_shape_of(&r->plan, id, r->attractors);
        if (plan_yields(&r->plan, id) &&
            (stored_size(r->handle, datasets[id].name, size) != shape.rank ||
             memcmp(size, shape.size, (size_t)shape.rank * sizeof *size) != 0))
            return FAIL(why, "%s is damaged: the dataset %s is missing, or does not fit the config",
                        r->path, datasets[id].name);
    }
    return true;
}

static bool load(reader *r, failure *why) {
    hdf_enter();
    r->handle = hdf_open_file(r->path, H5F_ACC_RDONLY);
    const bool ok = (r->handle >= 0 || FAIL(why, "%s is truncated or damaged", r->path)) &&
                    read_attributes(r, why) && check_shapes(r, why);
    hdf_leave();
    return ok;
}

reader *reader_open(const char *path, failure *why) {
    reader *r = malloc(sizeof *r);
    if (!r) {
        (void)NO_MEMORY(why);
        return NULL;
    }
    *r = (reader){.path = strdup(path), .handle = -1};
    settings_init(&r->settings);
    errno = 0;
    if ((r->path || NO_MEMORY(why)) && check_signature(path, why) && load(r, why))
        return r;
    const int cause = file_is_fault(errno) ? errno : 0;
    if (cause)
        (void)FAIL(why, "cannot read %s: %s", path, strerror(cause));
    reader_close(r);
    errno = cause;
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
    const bool other = version && hdf_get_int(file, "format_version", &format) &&
                       (format > FORMAT_VERSION || strcmp(version, DUFFING_VERSION) != 0);
    H5Fclose(file);
    hdf_leave();
    free(version);
    return other;
}

size_t reader_width(const reader *r, dataset_id id) {
    const size_t rows = datasets[id].extents[0] == EXTENT_ATTRACTOR ? r->attractors : 1;
    return rows * dataset_width(&r->plan.recipe, id);
}

/* Callers use flags and labels as indices. */
static bool in_range(const reader *r, dataset_id id, const double *values, size_t count) {
    double least = 0, end = 0;
    if (id == DATASET_ATTRACTOR)
        least = -1, end = (double)r->attractors;
    else if (id == DATASET_STEPS)
        end = MAX_STEPS + 1;
    else if (id == DATASET_PERIOD || id == DATASET_ATTRACTOR_PERIOD)
        end = MAX_PERIOD + 1;
    else if (datasets[id].flags)
        end = id == DATASET_REGIME ? REGIME_COUNT : STATUS_COUNT;
    for (size_t i = 0; end > 0 && i < count * reader_width(r, id); i++)
        if (!(values[i] >= least && values[i] < end))
            return false;
    return true;
}

/* A box if `sizes` is given, else a range. */
static bool fetch_stored(const reader *r, dataset_id id, size_t first, size_t count,
                         const size_t *sizes, double *values, failure *why) {
    const hdf_shape shape = hdf_shape_of(&r->plan, id, r->attractors);
    size_t corner[MAX_AXES] = {0};
    for (int a = 0; sizes && a < r->plan.rank; a++) {
        corner[a] = axis_index(&r->plan.axes[a], first);
        count *= sizes[a];
    }
    hdf_enter();
    const hid_t set = H5Dopen2(r->handle, datasets[id].name, H5P_DEFAULT);
    const bool ok = sizes ? hdf_move_box(set, HDF_READ, &shape, corner, sizes, values)
                          : hdf_move_range(set, HDF_READ, &shape, first, count, values);
    H5Dclose(set);
    hdf_leave();
    return (ok && in_range(r, id, values, count)) ||
           FAIL(why, "%s is damaged: cannot read the dataset %s", r->path, datasets[id].name);
}

/* A crash can leave anything at a point that is still pending. */
static bool fetch(const reader *r, dataset_id id, size_t first, size_t count, const size_t *sizes,
                  double *values, failure *why) {
    if (!fetch_stored(r, id, first, count, sizes, values, why))
        return false;
    if (r->backend || id == DATASET_STATUS)
        return true;
    size_t points = count;
    for (int a = 0; sizes && a < r->plan.rank; a++)
        points *= sizes[a];
    const size_t width = reader_width(r, id);
    double *statuses = malloc((points + 1) * sizeof *statuses);
    const bool ok = (statuses || NO_MEMORY(why)) &&
                    fetch_stored(r, DATASET_STATUS, first, count, sizes, statuses, why);
    for (size_t i = 0; ok && i < points * width; i++)
        if (statuses[i / width] == STATUS_PENDING)
            values[i] = datasets[id].type == TYPE_DOUBLE ? NAN : 0;
    free(statuses);
    return ok;
}

bool reader_range(const reader *r, dataset_id id, size_t first, size_t count, double *values,
                  failure *why) {
    return fetch(r, id, first, count, NULL, values, why);
}

bool reader_box(const reader *r, dataset_id id, size_t corner, const size_t *count, double *values,
                failure *why) {
    return fetch(r, id, corner, 1, count, values, why);
}
