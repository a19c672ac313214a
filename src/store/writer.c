#include "store/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "store/journal.h"
#include "store/layout.h"
#include "store/resume.h"
#include "store/undo.h"

struct writer {
    const plan *plan;
    char *name;    /* as the user knows it */
    char *target;  /* behind any symbolic link */
    char *partial; /* beside the target */
    char *state;   /* beside that */
    bool owns_partial;
    leftover found; /* in the partial file, until it is laid out afresh */
    bool in_place;  /* there is nothing to resume, since the target is this very result */
    partial_file draft;
    journal *journal;
};

static bool cannot_write(const writer *w, int cause, failure *why) {
    return FAIL(why, "cannot write %s: %s", w->name, cause ? strerror(cause) : "HDF5 failed");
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
    w->draft.file = open(w->partial, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (w->draft.file < 0 && errno == ENOENT)
        return FAIL(why, "cannot write %s: its directory does not exist", w->name);
    if (w->draft.file < 0)
        return cannot_write(w, errno, why);
    struct flock lock = {.l_type = F_WRLCK};
    struct stat held, named;
    if ((fcntl(w->draft.file, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES)) ||
        fstat(w->draft.file, &held) != 0 || stat(w->partial, &named) != 0 ||
        held.st_ino != named.st_ino)
        return FAIL(why, "cannot write %s: another run is writing it", w->name);
    if (!resume_stamp(w->plan, &w->draft.stamp))
        return NO_MEMORY(why);
    phrase difference = {0};
    if (!partial_wrote(&w->draft, undo_apply(&w->draft), why))
        return false;
    w->owns_partial = true;
    w->found = resume_inspect(w->partial, w->plan, &difference);
    if (w->found == LEFT_UNKNOWN && w->plan->settings->resume)
        return FAIL(why, "cannot read %s.partial: %s", w->name, difference.text);
    w->in_place = w->found == LEFT_NOTHING && w->plan->settings->resume &&
                  resume_inspect(w->target, w->plan, &(phrase){0}) == LEFT_FINISHED;
    if (w->found == LEFT_OTHER && w->plan->settings->resume)
        return REFUSE(
            why,
            "cannot resume %s.partial: %s; run it as it was begun, or leave --resume out to "
            "start afresh",
            w->name, difference.text);
    return true;
}

static bool resumes(const writer *w) {
    return w->plan->settings->resume && w->found > LEFT_OTHER;
}

static bool check_space(const writer *w, failure *why) {
    double bytes = 0;
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        if (plan_yields(w->plan, id))
            bytes += (double)dataset_bytes(&w->plan->recipe, id) * (double)w->plan->points;
    for (int a = 0; a < w->plan->rank; a++) /* each is stored, and goes into the undo copy */
        bytes += 2.0 * sizeof(double) * (double)w->plan->axes[a].count;
    struct statvfs disk;
    if (w->in_place || fstatvfs(w->draft.file, &disk) != 0 || disk.f_blocks == 0)
        return true;
    struct stat held = {0};
    fstat(w->draft.file, &held);
    const double room =
        (double)disk.f_bavail * (double)disk.f_frsize + 512.0 * (double)held.st_blocks;
    return bytes <= room ||
           FAIL(why, "cannot write %s: it needs %s of space, and the disk has %s free", w->name,
                text_bytes(bytes).text, text_bytes(room).text);
}

writer *writer_open(const char *path, const plan *p, failure *why) {
    writer *w = malloc(sizeof *w);
    if (!w) {
        (void)NO_MEMORY(why);
        return NULL;
    }
    *w = (writer){.plan = p, .name = strdup(path), .target = path_follow(path)};
    w->partial = w->target ? text_format("%s.partial", w->target) : NULL;
    w->state = w->partial ? text_format("%s.state", w->partial) : NULL;
    w->draft = (partial_file){.plan = p, .name = w->name, .state = w->state, .file = -1};
    if (((w->name && w->state) || NO_MEMORY(why)) && check_target(w, why) && claim(w, why) &&
        check_space(w, why))
        return w;
    writer_close(w, false);
    return NULL;
}

bool writer_is_complete(const writer *w) {
    return w->in_place || (resumes(w) && w->found == LEFT_FINISHED);
}

const char *writer_would_discard(const writer *w) {
    if (w->found == LEFT_DAMAGED)
        return "it cannot be read";
    return resumes(w) || w->found == LEFT_NOTHING ? NULL : "there is no --resume";
}

/* The state file goes first, so that it can never be taken for that of the new run. */
static bool lay_out(writer *w, failure *why) {
    if ((unlink(w->state) != 0 && errno != ENOENT) || ftruncate(w->draft.file, 0) != 0)
        return cannot_write(w, errno, why);
    w->found = LEFT_NOTHING;
    errno = 0;
    if (!layout_create(w->partial, w->plan, w->draft.offsets))
        return cannot_write(w, errno, why);
    const off_t size = lseek(w->draft.file, 0, SEEK_END);
    return fallocate(w->draft.file, 0, 0, size) == 0 || (errno != ENOSPC && errno != EDQUOT) ||
           cannot_write(w, errno, why);
}

static bool take_up(writer *w, failure *why) {
    errno = 0;
    if (layout_find(w->partial, w->plan, w->draft.offsets))
        return true;
    if (file_is_fault(errno))
        return partial_read(&w->draft, errno, why);
    return FAIL(why, "cannot resume %s.partial: it is damaged; leave --resume out to start afresh",
                w->name);
}

depot *writer_start(writer *w, seating seats, failure *why) {
    w->draft.resumed = resumes(w);
    if (resumes(w) ? take_up(w, why) : lay_out(w, why))
        w->journal = journal_open(&w->draft, seats, why);
    return w->journal ? journal_depot(w->journal) : NULL;
}

const partial_file *writer_partial(const writer *w) {
    return &w->draft;
}

bool writer_settle(writer *w, double *seconds, failure *why) {
    const bool ok = journal_settle(w->journal, why);
    *seconds = journal_seconds(w->journal);
    return ok;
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

static bool complete(writer *w, const char *backend, const census *found, failure *why) {
    if (!partial_wrote(&w->draft, undo_prepare(&w->draft), why))
        return false;
    errno = 0; /* HDF5 1.10 can pass over a failed read, and then write what it never got */
    if (layout_complete(w->partial, w->plan, backend, found) && errno != EIO &&
        fsync(w->draft.file) == 0)
        return true;
    const int cause = errno;
    undo_apply(&w->draft); /* or else the next run does */
    return cannot_write(w, cause, why);
}

bool writer_commit(writer *w, const char *backend, const census *found, failure *why) {
    if (w->in_place)
        return true;
    if (!writer_is_complete(w) && !complete(w, backend, found, why))
        return false;
    unlink(w->state);
    if (rename(w->partial, w->target) != 0)
        return FAIL(why, "cannot replace %s: %s", w->name, strerror(errno));
    w->owns_partial = false;
    sync_folder(w->target);
    return true;
}

bool writer_close(writer *w, bool keep) {
    if (!w)
        return false;
    const bool worked = journal_has_work(w->journal) || (keep && w->journal);
    const bool kept = w->owns_partial && (worked || w->found != LEFT_NOTHING);
    journal_close(w->journal);
    if (w->owns_partial && !kept) {
        unlink(w->state);
        unlink(w->partial);
    }
    if (w->draft.file >= 0)
        close(w->draft.file);
    free(w->name);
    free(w->target);
    free(w->partial);
    free(w->state);
    free(w);
    return kept && (worked || keep);
}
