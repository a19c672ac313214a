#include "store/backlog.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"

static size_t entry_bytes(const backlog *b, dataset_id id) {
    return id < b->first ? 0 : dataset_bytes(&b->file->plan->recipe, id);
}

/* Arrays that start with the same room grow alike. */
static bool make_room(backlog *b, size_t count) {
    size_t room = b->room, same = b->room;
    bool ok = ARRAY_RESERVE(b->indices, room, count) && ARRAY_RESERVE(b->order, same, count);
    for (dataset_id id = 0; ok && id < SOLVED_DATASETS; id++) {
        same = b->room;
        ok = entry_bytes(b, id) == 0 ||
             array_reserve(&b->column[id], &same, count, entry_bytes(b, id));
    }
    b->room = ok ? room : b->room;
    return ok;
}

int backlog_add(backlog *b, const size_t *indices, size_t count, const results *from) {
    if (!make_room(b, b->count + count))
        return ENOMEM;
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        if (b->column[id])
            memcpy(b->column[id] + b->count * entry_bytes(b, id), from->column[id],
                   count * entry_bytes(b, id));
    for (size_t i = 0; i < count; i++, b->count++) {
        b->indices[b->count] = indices[i];
        b->order[b->count] = b->count;
        b->end = size_max(b->end, indices[i] + 1);
    }
    return 0;
}

static int compare_places(const void *a, const void *b, void *indices) {
    const size_t first = ((size_t *)indices)[*(const size_t *)a],
                 second = ((size_t *)indices)[*(const size_t *)b];
    return (first > second) - (first < second);
}

static int sort(backlog *b) {
    size_t *sorted = malloc(b->room * sizeof *sorted);
    if (!sorted)
        return ENOMEM;
    qsort_r(b->order, b->count, sizeof *b->order, compare_places, b->indices);
    for (size_t k = 0; k < b->count; k++)
        sorted[k] = b->indices[b->order[k]];
    free(b->indices);
    b->indices = sorted;
    return 0;
}

int backlog_write(backlog *b) {
    _Static_assert(DATASET_STATUS == SOLVED_DATASETS - 1, "the status comes last");
    int error = b->file->plan->chained ? sort(b) : 0;
    for (dataset_id id = 0; !error && id < SOLVED_DATASETS; id++)
        if (id == DATASET_STATUS && fdatasync(b->file->file) != 0)
            error = errno;
        else if (b->column[id])
            error = shelf_merge(partial_shelf(b->file, id), b->indices, b->order, b->count,
                                b->column[id]);
    return error;
}

size_t backlog_bytes(const backlog *b) {
    size_t bytes = sizeof *b->indices + sizeof *b->order;
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        bytes += entry_bytes(b, id);
    return bytes * b->count;
}

void backlog_free(backlog *b) {
    free(b->indices);
    free(b->order);
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        free(b->column[id]);
}
