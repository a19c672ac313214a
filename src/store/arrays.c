#include "store/arrays.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "store/hdf.h"
#include "store/reader.h"

typedef struct {
    short_text name;
    enum { FROM_AXIS, FROM_EXTENT, FROM_DATASET } source;
    int id; /* the place of the axis, an extent_id or a dataset_id */
    int rank;
    size_t shape[MAX_RANK], count;
    double *values; /* NULL until they are read */
} named_array;

struct arrays {
    char *path; /* absolute, since the caller may change directory */
    struct stat identity;
    size_t count;
    named_array list[MAX_AXES + EXTENT_COUNT + DATASET_COUNT];
};

static named_array *find(arrays *all, const char *name) {
    for (named_array *a = all->list; a < all->list + all->count; a++)
        if (strcmp(a->name.text, name) == 0)
            return a;
    return NULL;
}

static void add(arrays *all, const char *name, named_array a, const hsize_t *size) {
    snprintf(a.name.text, sizeof a.name.text, "%s", name);
    a.count = 1;
    for (int d = 0; d < a.rank; d++) {
        a.shape[d] = size[d];
        a.count *= size[d];
    }
    if (!find(all, name))
        all->list[all->count++] = a;
}

static void list_contents(arrays *all, const reader *file) {
    const plan *p = &file->plan;
    for (int a = 0; a < p->rank; a++)
        add(all, p->axes[a].name, (named_array){.source = FROM_AXIS, .id = a, .rank = 1},
            &(hsize_t){p->axes[a].count});
    for (dataset_id id = 0; id < DATASET_COUNT; id++) {
        if (!plan_yields(p, id))
            continue;
        const hdf_shape shape = hdf_shape_of(p, id, file->attractors);
        add(all, datasets[id].name,
            (named_array){.source = FROM_DATASET, .id = (int)id, .rank = shape.rank}, shape.size);
        for (int d = shape.outer; d < shape.rank; d++) {
            const extent_id e = datasets[id].extents[d - shape.outer];
            add(all, shape.scale[d], (named_array){.source = FROM_EXTENT, .id = (int)e, .rank = 1},
                &shape.size[d]);
        }
    }
}

arrays *arrays_open(const char *path, failure *why) {
    arrays *all = calloc(1, sizeof *all);
    if (!all) {
        (void)NO_MEMORY(why);
        return NULL;
    }
    all->path = realpath(path, NULL);
    const bool found = (all->path && stat(all->path, &all->identity) == 0) ||
                       FAIL(why, "cannot read %s: %s", path, strerror(errno));
    reader *file = found ? reader_open(all->path, why) : NULL;
    if (!file) {
        arrays_close(all);
        return NULL;
    }
    list_contents(all, file);
    reader_close(file);
    return all;
}

void arrays_close(arrays *all) {
    if (!all)
        return;
    for (size_t i = 0; i < all->count; i++)
        free(all->list[i].values);
    free(all->path);
    free(all);
}

static bool check_unchanged(const arrays *all, failure *why) {
    const struct stat *then = &all->identity;
    struct stat now;
    return (stat(all->path, &now) == 0 && now.st_ino == then->st_ino &&
            now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == then->st_mtim.tv_nsec) ||
           FAIL(why, "%s has been removed or changed since the run", all->path);
}

static bool fill(const named_array *a, const reader *file, double *values, failure *why) {
    const plan *p = &file->plan;
    if (a->source == FROM_DATASET) {
        const dataset_id id = (dataset_id)a->id;
        return reader_range(file, id, 0, a->count / reader_width(file, id), values, why);
    }
    for (size_t i = 0; i < a->count; i++)
        values[i] = a->source == FROM_AXIS ? plan_axis_value(p, &p->axes[a->id], i)
                                           : extent_value(&p->recipe, (extent_id)a->id, i);
    return true;
}

static bool load(const arrays *all, named_array *first, size_t count, failure *why) {
    reader *file = check_unchanged(all, why) ? reader_open(all->path, why) : NULL;
    /* Another run may have replaced the file while it was being opened. */
    bool ok = file && check_unchanged(all, why);
    for (named_array *a = first; ok && a < first + count; a++) {
        double *values = calloc(a->count, sizeof *values);
        ok = (values || NO_MEMORY(why)) && fill(a, file, values, why);
        free(ok ? a->values : values);
        a->values = ok ? values : a->values;
    }
    reader_close(file);
    return ok;
}

bool arrays_load_all(arrays *all, failure *why) {
    return load(all, all->list, all->count, why);
}

bool arrays_get(arrays *all, const char *name, const double **values, int *rank,
                const size_t **shape, failure *why) {
    named_array *a = find(all, name);
    if (!a) {
        phrase names = {0};
        for (size_t i = 0; i < all->count; i++)
            phrase_add(&names, "%s%s", i ? ", " : "", all->list[i].name.text);
        return REFUSE(why, "the run has no result %.60s; it has %s", name, names.text);
    }
    if (values && !a->values && !load(all, a, 1, why))
        return false;
    if (values)
        *values = a->values;
    if (rank)
        *rank = a->rank;
    if (shape)
        *shape = a->shape;
    return true;
}
