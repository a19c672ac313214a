#include "store/arrays.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/hdf.h"
#include "store/reader.h"

typedef struct {
    char name[COLUMN_NAME_SIZE];
    enum { FROM_AXIS, FROM_DESIGN, FROM_EXTENT, FROM_DATASET } source;
    int id; /* the place of the axis or in `along_rows`, an extent_id or a column_id */
    int rank;
    size_t shape[MAX_RANK], count;
    double *values; /* NULL until they are read */
} named_array;

struct arrays {
    char *path;   /* absolute, since the caller may change directory */
    char *config; /* tells whether the file is still this run's */
    size_t count;
    named_array list[MAX_AXES + MAX_PARAMETERS + EXTENT_COUNT + MAX_COLUMNS];
};

static named_array *find(arrays *all, const char *name) {
    for (named_array *a = all->list; a < all->list + all->count; a++)
        if (strcmp(a->name, name) == 0)
            return a;
    return NULL;
}

static void add(arrays *all, const char *name, named_array a, const hsize_t *size) {
    snprintf(a.name, sizeof a.name, "%s", name);
    a.count = 1;
    for (int d = 0; d < a.rank; d++) {
        a.shape[d] = size[d];
        a.count *= size[d];
    }
    if (!find(all, name))
        all->list[all->count++] = a;
}

static void list_contents(arrays *all, const plan *p) {
    for (int a = 0; a < p->rank; a++)
        add(all, p->axes[a].name, (named_array){.source = FROM_AXIS, .id = a, .rank = 1},
            &(hsize_t){p->axes[a].count});
    for (int i = 0; i < p->along_rows_count; i++)
        add(all, p->along_rows[i].name, (named_array){.source = FROM_DESIGN, .id = i, .rank = 1},
            &(hsize_t){p->along_rows[i].count});
    for (column_id id = 0; id < p->columns.count; id++) {
        const column *c = &p->columns.at[id];
        if (!column_is_dataset(c))
            continue;
        const hdf_shape shape = hdf_shape_of(p, c);
        add(all, c->name, (named_array){.source = FROM_DATASET, .id = (int)id, .rank = shape.rank},
            shape.size);
        for (int d = shape.outer; d < shape.rank; d++) {
            const extent_id e = c->extents[d - shape.outer];
            add(all, extent_scale(&p->spec, e).name,
                (named_array){.source = FROM_EXTENT, .id = (int)e, .rank = 1}, &shape.size[d]);
        }
    }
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
    list_contents(all, &file->plan);
    all->config = file->config, file->config = NULL;
    reader_close(file);
    return all;
}

void arrays_close(arrays *all) {
    if (!all)
        return;
    for (size_t i = 0; i < all->count; i++)
        free(all->list[i].values);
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

arrays *arrays_adopt(const plan *p, void *columns[MAX_COLUMNS], failure *why) {
    arrays *all = calloc(1, sizeof *all);
    bool ok = all || NO_MEMORY(why);
    if (ok)
        list_contents(all, p);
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

static bool load(const arrays *all, named_array *a, failure *why) {
    reader *file = reader_open(all->path, why);
    const bool ok =
        file &&
        (is_still_in(file, all, a) || FAIL(why, "%s has been replaced since the run", all->path)) &&
        fill(a, &file->plan, file, why);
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
