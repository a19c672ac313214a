#include "store/attractor_log.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/file.h"

/* For each slice the numbers are its entropy, its count of attractors, and their entries. */
typedef struct {
    uint64_t check, labels, count;
    double numbers[];
} record;

static size_t record_bytes(size_t count) {
    return sizeof(record) + count * sizeof(double);
}

/* Gives 0 or an errno. `*out` is NULL unless there is a whole record. */
static int read_record(int state, off_t at, record **out) {
    record head;
    const off_t left = lseek(state, 0, SEEK_END) - at;
    int error = file_read(state, at, sizeof head, &head);
    *out = NULL;
    if (error || left <= 0 || head.count > (uint64_t)left / sizeof(double))
        return error;
    const size_t bytes = record_bytes(head.count);
    record *r = malloc(bytes);
    error = r ? file_read(state, at, bytes, r) : ENOMEM;
    if (!error && r->check == checksum_record(r, bytes))
        *out = r;
    else
        free(r);
    return error;
}

static bool unpack(const record *r, attractor_list *found) {
    for (const double *next = r->numbers; next < r->numbers + r->count;) {
        const double entropy = *next++;
        for (size_t rows = (size_t)*next++; rows > 0; rows--, next += attractor_list_width(found))
            if (!attractor_list_add(found, (int)next[ENTRY_PERIOD], next[ENTRY_FRACTION],
                                    next + ENTRY_STATE))
                return false;
        if (!attractor_list_end_slice(found, entropy))
            return false;
    }
    return true;
}

bool attractor_log_recall(attractor_log *log, attractor_list *found, failure *why) {
    int state = -1;
    int error = log->file && log->file->resumed ? state_open(log->file, STATE_CLOSING, &state) : 0;
    log->end = sizeof(state_header);
    for (record *r; state >= 0 && !error && !(error = read_record(state, log->end, &r)) && r;
         free(r)) {
        error = unpack(r, found) ? 0 : ENOMEM;
        log->slices = found->slice_count, log->labels = r->labels;
        log->end += (off_t)record_bytes(r->count);
    }
    if (state >= 0)
        close(state);
    return partial_read(log->file, error, why);
}

static record *pack(const attractor_log *log, const attractor_list *found) {
    const size_t width = attractor_list_width(found);
    record *r =
        malloc(record_bytes((found->slice_count - log->slices) * (2 + found->most * width)));
    if (!r)
        return NULL;
    double *next = r->numbers;
    for (size_t slice = log->slices; slice < found->slice_count; slice++) {
        double *head = next;
        size_t rows = 0;
        for (next += 2; attractor_list_at(found, slice, rows); rows++, next += width)
            memcpy(next, attractor_list_at(found, slice, rows), width * sizeof *next);
        head[0] = found->slices[slice].entropy, head[1] = (double)rows;
    }
    r->labels = log->labels, r->count = (uint64_t)(next - r->numbers);
    r->check = checksum_record(r, record_bytes(r->count));
    return r;
}

static int write_record(attractor_log *log, const record *r) {
    int state = -1;
    int error = (log->slices > 0 ? state_open : state_create)(log->file, STATE_CLOSING, &state);
    if (state < 0) /* one that has been taken away costs only a later resume */
        return error;
    log->end = log->slices > 0 ? log->end : (off_t)sizeof(state_header);
    error = file_write(state, log->end, record_bytes(r->count), r);
    log->end += (off_t)record_bytes(r->count);
    close(state);
    return error;
}

bool attractor_log_append(attractor_log *log, const attractor_list *found, failure *why) {
    if (!log->file)
        return true;
    record *r = pack(log, found);
    const int error = r ? write_record(log, r) : ENOMEM;
    log->slices = found->slice_count;
    free(r);
    return partial_wrote(log->file, error, why);
}
