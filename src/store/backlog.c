#include "store/backlog.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"

enum { WORTH_THREADS = 512, PIECE = 128 }; /* points */

static size_t entry_bytes(const backlog *b, column_id id) {
    const bool kept = b->file->offsets[id] && (id == COLUMN_STATUS || !b->only_statuses);
    return kept ? column_solved_bytes(&b->file->plan->columns.at[id]) : 0;
}

static bool make_room(backlog *b, const size_t *indices, size_t count) {
    size_t runs = b->run_count;
    for (size_t i = 0; i < count; i++)
        runs += i == 0 || indices[i] != indices[i - 1] + 1;
    bool ok = ARRAY_RESERVE(b->runs, b->run_room, runs);
    for (column_id id = 0; ok && id < b->file->plan->columns.count; id++)
        ok = entry_bytes(b, id) == 0 ||
             array_reserve(&b->column[id], &b->room[id], b->count + count, entry_bytes(b, id));
    return ok;
}

static void copy_points(backlog *b, const results *from, size_t first, size_t count) {
    for (column_id id = 0; id < b->file->plan->columns.count; id++) {
        const size_t size = entry_bytes(b, id);
        if (size > 0)
            memcpy(b->column[id] + (b->count + first) * size,
                   (const char *)from->data[id] + first * size, count * size);
    }
}

int backlog_add(backlog *b, const size_t *indices, size_t count, const results *from, int threads) {
    if (!make_room(b, indices, count))
        return ENOMEM;
#pragma omp parallel for num_threads(threads) if (!b->only_statuses && count > WORTH_THREADS)
    for (size_t done = 0; done < count; done += PIECE)
        copy_points(b, from, done, size_min(PIECE, count - done));
    for (size_t i = 0; i < count; i++, b->count++) {
        if (i == 0 || indices[i] != indices[i - 1] + 1)
            b->runs[b->run_count++] = (backlog_run){indices[i], (uint32_t)b->count, 0};
        b->runs[b->run_count - 1].length++;
        b->end = size_max(b->end, indices[i] + 1);
    }
    return 0;
}

bool backlog_next(const backlog *b, backlog_stretch *s) {
    for (s->count = 0; s->count < BACKLOG_STRETCH && s->run < b->run_count; s->count++) {
        const backlog_run *run = &b->runs[s->run];
        s->indices[s->count] = run->index + s->within;
        s->places[s->count] = run->place + s->within;
        if (++s->within == run->length)
            s->run++, s->within = 0;
    }
    return s->count > 0;
}

static int compare_runs(const void *a, const void *b) {
    const backlog_run *first = a, *second = b;
    return (first->index > second->index) - (first->index < second->index);
}

static int write_column(const backlog *b, column_id id) {
    int error = 0;
    for (backlog_stretch s = {0}; !error && backlog_next(b, &s);)
        error = file_array_merge(partial_array(b->file, id), s.indices, s.places, s.count,
                                 b->column[id]);
    return error;
}

int backlog_write(backlog *b) {
    int error = 0;
    qsort(b->runs, b->run_count, sizeof *b->runs, compare_runs);
    for (column_id id = 0; !error && id < b->file->plan->columns.count; id++)
        if (b->column[id] && id != COLUMN_STATUS)
            error = write_column(b, id);
    if (!error && fdatasync(b->file->file) != 0)
        error = errno;
    return error ? error : write_column(b, COLUMN_STATUS);
}

size_t backlog_bytes(const backlog *b) {
    size_t bytes = b->run_count * sizeof *b->runs;
    for (column_id id = 0; id < b->file->plan->columns.count; id++)
        bytes += b->count * entry_bytes(b, id);
    return bytes;
}

void backlog_clear(backlog *b) {
    b->count = b->run_count = 0;
}

void backlog_free(backlog *b) {
    free(b->runs);
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        free(b->column[id]);
}
