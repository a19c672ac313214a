#include "store/partial.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/file.h"

shelf partial_shelf(const partial_file *f, dataset_id id) {
    return (shelf){f->file, f->offsets[id], dataset_bytes(&f->plan->recipe, id)};
}

bool partial_report(const partial_file *f, int error, failure *why) {
    return !error || FAIL(why, "cannot write %s: %s", f->name, strerror(error));
}

int state_create(const partial_file *f) {
    return open(f->state, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
}

int state_mark(const partial_file *f, int state, state_kind kind) {
    const uint64_t mark = checksum_add(f->stamp, kind);
    return file_write(state, 0, STATE_MARK, &mark);
}

int state_open(const partial_file *f, state_kind kind) {
    const int state = open(f->state, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    uint64_t mark = 0;
    if (state < 0 ||
        (file_read(state, 0, STATE_MARK, &mark) == 0 && mark == checksum_add(f->stamp, kind)))
        return state;
    close(state);
    return -1;
}
