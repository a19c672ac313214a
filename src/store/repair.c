#include "store/repair.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "store/checksums.h"
#include "store/layout.h"

/* Only what differs is written, so a sound file is not touched. */
static int copy_span(int from, int to, off_t first, off_t end) {
    char right[4096], found[sizeof right];
    int error = 0;
    for (off_t at = first; !error && at < end; at += (off_t)sizeof right) {
        const size_t bytes = size_min(sizeof right, (size_t)(end - at));
        error = file_read(from, at, bytes, right);
        error = error ? error : file_read(to, at, bytes, found);
        if (!error && memcmp(right, found, bytes) != 0)
            error = file_write(to, at, bytes, right);
    }
    return error;
}

static int compare_arrays(const void *a, const void *b) {
    const file_array *first = a, *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

/* The gaps around the datasets. */
static int copy_structure(const partial_file *fresh, int to) {
    const off_t size = lseek(fresh->file, 0, SEEK_END);
    file_array sets[MAX_COLUMNS];
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        sets[id] = partial_array(fresh, id);
    qsort(sets, MAX_COLUMNS, sizeof *sets, compare_arrays);
    int error = lseek(to, 0, SEEK_END) == size || ftruncate(to, size) == 0 ? 0 : errno;
    off_t at = 0;
    for (const file_array *s = sets; !error && s < sets + MAX_COLUMNS; s++) {
        error = copy_span(fresh->file, to, at, s->offset);
        at = file_array_place(*s, fresh->plan->points);
    }
    error = error ? error : copy_span(fresh->file, to, at, size);
    return error || fdatasync(to) == 0 ? error : errno;
}

static bool is_laid_out_like(const partial_file *f, const partial_file *fresh) {
    bool same = true;
    for (column_id id = 0; id < MAX_COLUMNS; id++)
        same = same && (id == COLUMN_CHECKSUM || f->offsets[id] == fresh->offsets[id]);
    return same || checksums_stands_at(f->file, fresh->offsets[COLUMN_CHECKSUM], f->stamp);
}

int repair_structure(partial_file *f, const char *scratch, bool *mended) {
    partial_file fresh = {.plan = f->plan};
    unlink(scratch);
    fresh.file = open(scratch, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fresh.file < 0)
        return errno;
    int error = layout_create(scratch, f->plan, fresh.offsets) ? 0 : errno ? errno : EIO;
    *mended = !error && is_laid_out_like(f, &fresh);
    if (*mended) {
        error = copy_structure(&fresh, f->file);
        memcpy(f->offsets, fresh.offsets, sizeof f->offsets);
    }
    close(fresh.file);
    unlink(scratch);
    return error;
}
