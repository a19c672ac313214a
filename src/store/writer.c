#include "store/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "store/layout.h"

enum { WORTH_FLUSHING = 1 << 18 }; /* bytes */

struct writer {
    const plan *plan;
    char *name;    /* as the user knows it */
    char *target;  /* behind any symbolic link */
    char *partial; /* beside the target */
    int file;
    bool owns_partial;
    off_t offsets[POINT_DATASETS];
};

static bool cannot_write(const writer *w, int cause, failure *why) {
    return FAIL(why, "cannot write %s: %s", w->name, cause ? strerror(cause) : "HDF5 failed");
}

static char *target_of(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : strdup(path);
}

static bool check_target(const writer *w, failure *why) {
    struct stat existing;
    if (stat(w->target, &existing) != 0)
        return errno == ENOENT || cannot_write(w, errno, why);
    if (!S_ISREG(existing.st_mode))
        return FAIL(why, "cannot write %s: it is %s", w->name,
                    S_ISDIR(existing.st_mode) ? "a directory; name a file in it"
                                              : "not a regular file");
    return access(w->target, W_OK) == 0 || cannot_write(w, errno, why);
}

bool writer_is_busy(const char *path) {
    char *partial = text_format("%s.partial", path);
    const int file = partial ? open(partial, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    struct flock lock = {.l_type = F_WRLCK};
    const bool busy = file >= 0 && fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    if (file >= 0)
        close(file);
    free(partial);
    return busy;
}

/* Where a file system has no locks, the run goes ahead without one. */
static bool claim(writer *w, failure *why) {
    w->file = open(w->partial, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (w->file < 0 && errno == ENOENT)
        return FAIL(why, "cannot write %s: its directory does not exist", w->name);
    if (w->file < 0)
        return cannot_write(w, errno, why);
    struct flock lock = {.l_type = F_WRLCK};
    struct stat held, named;
    if ((fcntl(w->file, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES)) ||
        fstat(w->file, &held) != 0 || stat(w->partial, &named) != 0 || held.st_ino != named.st_ino)
        return FAIL(why, "cannot write %s: another run is writing it", w->name);
    w->owns_partial = true;
    return ftruncate(w->file, 0) == 0 || cannot_write(w, errno, why);
}

static bool check_space(const writer *w, failure *why) {
    double bytes = 0;
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        if (plan_yields(w->plan, id))
            bytes += (double)dataset_bytes(&w->plan->recipe, id) * (double)w->plan->points;
    struct statvfs disk;
    if (fstatvfs(w->file, &disk) != 0 || disk.f_blocks == 0)
        return true;
    const double room = (double)disk.f_bavail * (double)disk.f_frsize;
    return bytes <= room ||
           FAIL(why, "cannot write %s: it needs %s of space, and the disk has %s free", w->name,
                text_bytes(bytes).text, text_bytes(room).text);
}

static bool lay_out(writer *w, failure *why) {
    errno = 0;
    if (!layout_create(w->partial, w->plan, w->offsets))
        return cannot_write(w, errno, why);
    const off_t size = lseek(w->file, 0, SEEK_END);
    return fallocate(w->file, 0, 0, size) == 0 || (errno != ENOSPC && errno != EDQUOT) ||
           cannot_write(w, errno, why);
}

writer *writer_open(const char *path, const plan *p, failure *why) {
    writer *w = malloc(sizeof *w);
    if (!w) {
        (void)NO_MEMORY(why);
        return NULL;
    }
    *w = (writer){.plan = p, .name = strdup(path), .target = target_of(path), .file = -1};
    w->partial = w->target ? text_format("%s.partial", w->target) : NULL;
    if (((w->name && w->partial) || NO_MEMORY(why)) && check_target(w, why) && claim(w, why) &&
        check_space(w, why) && lay_out(w, why))
        return w;
    writer_close(w);
    return NULL;
}

/* Exactly one of `from` and `to` is given. */
static bool move_bytes(writer *w, off_t offset, size_t bytes, const char *from, char *to,
                       failure *why) {
    for (size_t done = 0; done < bytes;) {
        const off_t at = offset + (off_t)done;
        const ssize_t moved = from ? pwrite(w->file, from + done, bytes - done, at)
                                   : pread(w->file, to + done, bytes - done, at);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return cannot_write(w, moved == 0 ? EIO : errno, why);
        done += moved > 0 ? (size_t)moved : 0;
    }
    /* The disk then works during the run, and leaves little for the final fsync. */
    if (from && bytes >= WORTH_FLUSHING)
        sync_file_range(w->file, offset, (off_t)bytes, SYNC_FILE_RANGE_WRITE);
    return true;
}

static bool move_entries(writer *w, dataset_id id, const size_t *indices, size_t count,
                         const char *from, char *to, failure *why) {
    const size_t size = dataset_bytes(&w->plan->recipe, id);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && indices[end] == indices[end - 1] + 1;)
            end++;
        if (!move_bytes(w, w->offsets[id] + (off_t)(indices[first] * size), (end - first) * size,
                        from ? from + first * size : NULL, to ? to + first * size : NULL, why))
            return false;
    }
    return true;
}

bool writer_put(writer *w, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    return move_entries(w, id, indices, count, from, NULL, why);
}

bool writer_get(writer *w, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    return move_entries(w, id, indices, count, NULL, to, why);
}

/* Makes the rename itself survive a power cut, where the file system allows. */
static void sync_folder(const char *path) {
    char *folder = path_folder(path);
    const int handle = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (handle >= 0) {
        fsync(handle);
        close(handle);
    }
    free(folder);
}

bool writer_commit(writer *w, const char *backend, const census *found, failure *why) {
    errno = 0;
    if (!layout_complete(w->partial, w->plan, backend, found) || fsync(w->file) != 0)
        return cannot_write(w, errno, why);
    w->owns_partial = false;
    if (rename(w->partial, w->target) != 0)
        return FAIL(why, "cannot replace %s: %s; the results are in %s", w->name, strerror(errno),
                    w->partial);
    sync_folder(w->target);
    return true;
}

void writer_close(writer *w) {
    if (!w)
        return;
    if (w->owns_partial)
        unlink(w->partial);
    if (w->file >= 0)
        close(w->file);
    free(w->name);
    free(w->target);
    free(w->partial);
    free(w);
}
