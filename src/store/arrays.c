#include "store/arrays.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "plan/wording.h"
#include "store/hdf.h"
#include "store/reader.h"

typedef struct {
    char name[COLUMN_NAME_SIZE];
    enum { FROM_AXIS, FROM_DESIGN, FROM_EXTENT, FROM_DATASET } source;
    int id; /* the place of the axis or in `along_rows`, an extent_id or a column_id */
    int rank;
    size_t shape[MAX_RANK], count;
    double *values; /* NULL until they are read */
    char *long_name, *dimensions, *words;
    element_type type;
    int axes;
    bool is_followed; /* a dataset that holds a parameter */
} named_array;

struct arrays {
    char *path;   /* absolute, since the caller may change directory */
    char *config; /* tells whether the file is still this run's */
    char *backend, *version;
    bool edited;
    size_t count;
    named_array list[MAX_AXES + MAX_PARAMETERS + EXTENT_COUNT + MAX_COLUMNS];
};

static named_array *find(arrays *all, const char *name) {
    for (named_array *a = all->list; a < all->list + all->count; a++)
        if (strcmp(a->name, name) == 0)
            return a;
    return NULL;
}

static bool add(arrays *all, const column *c, const char *dimensions, named_array a,
                const hsize_t *size) {
    if (find(all, c->name))
        return true;
    snprintf(a.name, sizeof a.name, "%s", c->name);
    a.count = 1;
    for (int d = 0; d < a.rank; d++) {
        a.shape[d] = size[d];
        a.count *= size[d];
    }
    a.type = c->type, a.long_name = strdup(c->long_name[0] ? c->long_name[0] : c->name);
    a.dimensions = strdup(dimensions), a.words = wording_flags(c->flags);
    all->list[all->count++] = a;
    return a.long_name && a.dimensions && a.words;
}

static bool add_axis(arrays *all, const plan *p, const axis *a, const char *along, named_array as) {
    const column scale = axis_scale(p, a);
    return add(all, &scale, along, as, &(hsize_t){a->count});
}

static bool add_dataset(arrays *all, const plan *p, column_id id) {
    const column *c = &p->columns.at[id];
    const hdf_shape shape = hdf_shape_of(p, c);
    const named_array as = {.source = FROM_DATASET,
                            .id = (int)id,
                            .rank = shape.rank,
                            .axes = column_is_by_point(c) ? p->rank : 0,
                            .is_followed =
                                p->settings->follow && c->type == TYPE_DOUBLE &&
                                settings_find_parameter(p->settings, c->name) != NO_PARAMETER};
    bool ok = add(all, c, hdf_dimensions_of(p, c).text, as, shape.size);
    for (int d = shape.outer; ok && d < shape.rank; d++) {
        const extent_id e = c->extents[d - shape.outer];
        const column scale = extent_scale(&p->spec, e);
        ok = add(all, &scale, scale.name,
                 (named_array){.source = FROM_EXTENT, .id = (int)e, .rank = 1}, &shape.size[d]);
    }
    return ok;
}

static bool list_contents(arrays *all, const plan *p, failure *why) {
    bool ok = true;
    for (int a = 0; ok && a < p->rank; a++)
        ok = add_axis(all, p, &p->axes[a], p->axes[a].name,
                      (named_array){.source = FROM_AXIS, .id = a, .rank = 1});
    for (int i = 0; ok && i < p->along_rows_count; i++)
        ok = add_axis(all, p, &p->along_rows[i], plan_axis(p, AXIS_ROW)->name,
                      (named_array){.source = FROM_DESIGN, .id = i, .rank = 1});
    for (column_id id = 0; ok && id < p->columns.count; id++)
        ok = !column_is_dataset(&p->columns.at[id]) || add_dataset(all, p, id);
    return ok || NO_MEMORY(why);
}

arrays *arrays_open(const char *path, failure *why) {
    arrays *all = allocated(calloc(1, sizeof *all), why);
    if (!all)
        return NULL;
    all->path = realpath(path, NULL);
    const bool found = all->path || FAIL(why, "cannot read %s: %s", path, strerror(errno));
    reader *file = found ? reader_open(all->path, why) : NULL;
    if (!file) {
        arrays_close(all);
        return NULL;
    }
    const bool ok = list_contents(all, &file->plan, why);
    all->config = file->config, all->backend = file->backend, all->version = file->version;
    file->config = file->backend = file->version = NULL;
    all->edited = file->config_differs || file->design_differs;
    reader_close(file);
    arrays_close(ok ? NULL : all);
    return ok ? all : NULL;
}

void arrays_close(arrays *all) {
    if (!all)
        return;
    for (named_array *a = all->list; a < all->list + all->count; a++) {
        free(a->values);
        free(a->long_name);
        free(a->dimensions);
        free(a->words);
    }
    free(all->backend);
    free(all->version);
    free(all->path);
    free(all->config);
    free(all);
}

/* The file is needed only for a dataset. */
static bool fill(named_array *a, const plan *p, const reader *file, failure *why) {
    double *values = calloc(a->count, sizeof *values);
    bool ok = values || NO_MEMORY(why);
    if (ok && a->source == FROM_DATASET)
        ok = reader_range(file, (column_id)a->id, 0, a->count / plan_width(p, (column_id)a->id),
                          values, why);
    for (size_t i = 0; ok && a->source != FROM_DATASET && i < a->count; i++)
        values[i] =
            a->source == FROM_EXTENT
                ? extent_value(&p->spec, (extent_id)a->id, i)
                : plan_axis_value(p, &(a->source == FROM_AXIS ? p->axes : p->along_rows)[a->id], i);
    free(ok ? NULL : values);
    a->values = ok ? values : NULL;
    return ok;
}

arrays *arrays_adopt(const plan *p, const char *backend, void *columns[MAX_COLUMNS], failure *why) {
    arrays *all = calloc(1, sizeof *all);
    bool ok = ((all && (all->config = plan_config(p)) && (all->backend = strdup(backend)) &&
                (all->version = strdup(DUFFING_VERSION))) ||
               NO_MEMORY(why)) &&
              list_contents(all, p, why);
    for (size_t i = 0; ok && i < all->count; i++) {
        named_array *a = &all->list[i];
        if (a->source == FROM_DATASET)
            a->values = columns[a->id], columns[a->id] = NULL;
        else
            ok = fill(a, p, NULL, why);
    }
    arrays_close(ok ? NULL : all);
    return ok ? all : NULL;
}

static bool is_still_in(const reader *file, const arrays *all, const named_array *a) {
    const column_list *now = &file->plan.columns;
    if (strcmp(file->config, all->config) != 0 || a->source != FROM_DATASET)
        return strcmp(file->config, all->config) == 0;
    const hdf_shape shape = hdf_shape_of(&file->plan, &now->at[a->id]);
    return now->at[a->id].width > 0 && shape.rank == a->rank &&
           memcmp(shape.size, a->shape, (size_t)a->rank * sizeof *a->shape) == 0;
}

static bool load_from(const reader *file, const arrays *all, named_array *a, failure *why) {
    return (is_still_in(file, all, a) ||
            FAIL(why, "%s has been replaced since the run", all->path)) &&
           fill(a, &file->plan, file, why);
}

static bool load(const arrays *all, named_array *a, failure *why) {
    reader *file = reader_open(all->path, why);
    const bool ok = file && load_from(file, all, a, why);
    reader_close(file);
    return ok;
}

bool arrays_get(arrays *all, const char *name, const double **values, int *rank,
                const size_t **shape, failure *why) {
    named_array *a = find(all, name);
    if (!a) {
        phrase names = {0};
        for (size_t i = 0; i < all->count; i++)
            phrase_add(&names, "%s%s", i ? ", " : "", all->list[i].name);
        return REFUSE(why, "the run has no result %.60s; it has %s", name, names.text);
    }
    if (values && !a->values && !load(all, a, why))
        return false;
    if (values)
        *values = a->values;
    if (rank)
        *rank = a->rank;
    if (shape)
        *shape = a->shape;
    return true;
}

arrays_summary arrays_summarise(const arrays *all) {
    return (arrays_summary){all->config,    all->backend, all->version,
                            FORMAT_VERSION, all->edited,  all->count};
}

array_info arrays_describe(const arrays *all, size_t i) {
    const named_array *a = &all->list[i];
    return (array_info){a->name,
                        a->long_name,
                        a->dimensions,
                        a->words,
                        a->shape,
                        (int)a->type,
                        a->source != FROM_DATASET || a->is_followed,
                        a->axes};
}

bool arrays_load_small(arrays *all, failure *why) {
    reader *file = reader_open(all->path, why);
    bool ok = file != NULL;
    for (named_array *a = all->list; ok && a < all->list + all->count; a++)
        ok = a->values || a->axes > 0 || load_from(file, all, a, why);
    reader_close(file);
    return ok;
}

double *arrays_take(arrays *all, size_t i) {
    double *values = all->list[i].values;
    all->list[i].values = NULL;
    return values;
}

static bool read_box_from(const reader *file, const array_box *box, double *values, failure *why) {
    const plan *p = &file->plan;
    column_id id = 0;
    while (id < p->columns.count && strcmp(p->columns.at[id].name, box->name) != 0)
        id++;
    const bool same = strcmp(file->config, box->config) == 0 && id < p->columns.count;
    size_t corner = 0, numbers = same ? plan_width(p, id) : 0;
    for (int a = 0; same && a < p->rank; a++)
        corner += box->corner[a] * p->axes[a].stride, numbers *= box->count[a];
    return (numbers == box->numbers ||
            FAIL(why, "%s has been replaced since it was opened", box->path)) &&
           reader_box(file, id, corner, box->count, values, why);
}

bool arrays_read_box(const array_box *box, double *values, failure *why) {
    reader *file = reader_open(box->path, why);
    const bool ok = file && read_box_from(file, box, values, why);
    reader_close(file);
    return ok;
}
