#include "store/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static const char *const endings[NAME_COUNT] = {"", ".partial", ".partial.state", ".partial.lock",
                                                ".partial.new"};

bool names_make(result_names *n, const char *result) {
    bool ok = true;
    for (name_id id = 0; id < NAME_COUNT; id++) {
        n->of[id] = result ? text_format("%s%s", result, endings[id]) : NULL;
        ok = ok && n->of[id];
    }
    return ok;
}

void names_free(result_names *n) {
    for (name_id id = 0; id < NAME_COUNT; id++)
        free(n->of[id]);
    *n = (result_names){0};
}

bool names_are_used(const result_names *n) {
    struct stat about;
    for (name_id id = 0; id < NAME_COUNT; id++)
        if (lstat(n->of[id], &about) == 0)
            return true;
    return false;
}

bool names_make_old(result_names *n, const char *result, int number) {
    char *old = text_format(number == 1 ? "%s.old" : "%s.old-%d", result, number);
    const bool ok = names_make(n, old);
    free(old);
    return ok;
}

bool names_make_aside(result_names *n, const char *result) {
    for (int number = 1;; number++) {
        const bool ok = names_make_old(n, result, number);
        if (!ok || !names_are_used(n))
            return ok;
        names_free(n);
    }
}

bool names_are_reserved(const char *path) {
    for (name_id id = NAME_PARTIAL; id < NAME_COUNT; id++)
        if (text_ends_with(path, endings[id]))
            return true;
    return false;
}

int names_lock(const result_names *n) {
    const int file = open(n->of[NAME_LOCK], O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0)
        return -1;
    struct flock lock = {.l_type = F_WRLCK};
    struct stat held, named;
    const bool refused =
        fcntl(file, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES);
    /* A run that has just ended may have removed the file that was opened here. */
    if (!refused && fstat(file, &held) == 0 && stat(n->of[NAME_LOCK], &named) == 0 &&
        held.st_ino == named.st_ino)
        return file;
    close(file);
    errno = EAGAIN;
    return -1;
}

void names_unlock(const result_names *n, int lock) {
    if (lock >= 0) {
        unlink(n->of[NAME_LOCK]);
        close(lock);
    }
}

bool names_are_locked(const result_names *n) {
    const int file = open(n->of[NAME_LOCK], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct flock lock = {.l_type = F_WRLCK};
    const bool busy = file >= 0 && fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    if (file >= 0)
        close(file);
    return busy;
}
