#include "store/partial.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

file_array partial_array(const partial_file *f, column_id id) {
    return (file_array){f->file, f->offsets[id],
                        f->offsets[id] ? f->plan->columns.at[id].bytes : 0};
}

bool partial_wrote(const partial_file *f, int error, failure *why) {
    return !error || FAIL(why, "cannot write %s: %s", f->name, strerror(error));
}

bool partial_read(const partial_file *f, int error, failure *why) {
    return !error || FAIL(why, "cannot read %s.partial: %s", f->name, strerror(error));
}

static int close_unless(bool keep, int *state, int error) {
    if (*state >= 0 && (error || !keep)) {
        close(*state);
        *state = -1;
    }
    return error;
}

int state_create(const partial_file *f, state_kind kind, int *state) {
    const state_header header = {.stamp = f->stamp, .kind = kind};
    *state = open(f->state, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    return close_unless(true, state,
                        *state < 0 ? errno : file_write(*state, 0, sizeof header, &header));
}

static int read_header(const char *path, int mode, int *state, state_header *header) {
    *header = (state_header){0};
    *state = open(path, mode | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (*state < 0)
        return errno == ENOENT ? 0 : errno;
    return file_read(*state, 0, sizeof *header, header);
}

int state_open(const partial_file *f, state_kind kind, int *state) {
    state_header header;
    const int error = read_header(f->state, O_RDWR, state, &header);
    return close_unless(header.stamp == f->stamp && header.kind == kind, state, error);
}

int state_peek(const char *path, state_header *header) {
    int state = -1;
    const int error = read_header(path, O_RDONLY, &state, header);
    return close_unless(false, &state, error);
}
