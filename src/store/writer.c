/* Writes a result file as FILE.partial, which takes the place of FILE only once it is complete.
 * Nothing that was there before is given up until then. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "store/destination.h"
#include "store/journal.h"
#include "store/layout.h"
#include "store/names.h"
#include "store/repair.h"
#include "store/resume.h"
#include "store/store.h"
#include "store/verify.h"

enum { HEADER_BYTES = 2048 }; /* a file no longer than this holds no points */

typedef struct {
    store store;
    const plan *plan;
    const listener *to;
    char *name;           /* as the user knows it */
    result_names path;    /* behind any symbolic link */
    result_names earlier; /* where an earlier partial file waits while this run is under way */
    int lock;
    leftover found; /* in the partial file, until it is laid out afresh */
    enum { TARGET_UNSEEN, TARGET_SOUND, TARGET_DAMAGED } target; /* if it is this very result */
    bool keeps_earlier; /* for good, as nothing tells whose it is */
    partial_file draft;
    journal *journal;
} writer;

static bool cannot_write(const writer *w, int cause, failure *why) {
    return FAIL(why, "cannot write %s: %s", w->name, cause ? strerror(cause) : "HDF5 failed");
}

static bool check_target(const writer *w, failure *why) {
    struct stat existing;
    if (stat(w->path.of[NAME_RESULT], &existing) != 0)
        return errno == ENOENT || cannot_write(w, errno, why);
    if (!S_ISREG(existing.st_mode))
        return FAIL(why, "cannot write %s: it is %s", w->name,
                    S_ISDIR(existing.st_mode) ? "a directory; name a file in it"
                                              : "not a regular file");
    return access(w->path.of[NAME_RESULT], W_OK) == 0 || cannot_write(w, errno, why);
}

static bool claim(writer *w, failure *why) {
    w->lock = names_lock(&w->path);
    if (w->lock < 0 && errno == ENOENT)
        return FAIL(why, "cannot write %s: its directory does not exist", w->name);
    if (w->lock < 0 && errno == EAGAIN)
        return FAIL(why, "cannot write %s: another run is writing it", w->name);
    return w->lock >= 0 || cannot_write(w, errno, why);
}

static bool find_damage(const writer *w, name_id id, damage *found, failure *why) {
    reader *file = reader_open(w->path.of[id], why);
    const bool ok = file && verify_file(file, w->to, found, why);
    found->rest = found->rest || (file && file->lacks_datasets);
    reader_close(file);
    return ok;
}

/* A run that was killed could not give an earlier one its place back. */
static void mention_displaced(const writer *w) {
    result_names n;
    for (int number = 1; names_make_old(&n, w->path.of[NAME_RESULT], number) && names_are_used(&n);
         number++) {
        if (resume_inspect(n.of[NAME_PARTIAL], w->plan, &(phrase){0}) == LEFT_UNFINISHED)
            tell(w->to, DUFFING_WARNING,
                 "an earlier run of these settings waits in %s; with --output %s, --resume goes on "
                 "with it",
                 n.of[NAME_PARTIAL], n.of[NAME_RESULT]);
        names_free(&n);
    }
    names_free(&n);
}

static bool look_around(writer *w, failure *why) {
    phrase detail = {0};
    mention_displaced(w);
    w->found = resume_inspect(w->path.of[NAME_PARTIAL], w->plan, &detail);
    if (!w->plan->settings->resume)
        return true;
    if (w->found == LEFT_UNKNOWN)
        return FAIL(why, "cannot read %s.partial: %s", w->name, detail.text);
    if (w->found == LEFT_OTHER)
        return REFUSE(why,
                      "cannot resume %s.partial: %s; run it as it was begun, or leave --resume out "
                      "to start afresh",
                      w->name, detail.text);
    const bool in_place =
        w->found == LEFT_NOTHING &&
        resume_inspect(w->path.of[NAME_RESULT], w->plan, &detail) == LEFT_FINISHED;
    if (!in_place && w->found != LEFT_FINISHED)
        return true;
    damage harm = {0};
    if (!find_damage(w, in_place ? NAME_RESULT : NAME_PARTIAL, &harm, why))
        return false;
    w->store.complete = harm.points == 0 && !harm.rest;
    if (w->store.complete && harm.unchecked)
        tell(w->to, DUFFING_WARNING,
             "%s has no checksums that apply, so its points are taken on trust", w->name);
    if (in_place)
        w->target = w->store.complete ? TARGET_SOUND : TARGET_DAMAGED;
    return true;
}

static bool check_space(const writer *w, failure *why) {
    double bytes = 0;
    for (column_id id = 0; id < w->plan->columns.count; id++)
        if (w->plan->columns.at[id].source != SOURCE_TABLE)
            bytes += (double)w->plan->columns.at[id].bytes * (double)w->plan->points;
    for (int a = 0; a < w->plan->rank; a++)
        bytes += sizeof(double) * (double)w->plan->axes[a].count;
    for (int i = 0; i < w->plan->along_rows_count; i++)
        bytes += sizeof(double) * (double)w->plan->along_rows[i].count;
    struct statvfs disk;
    if (w->store.complete || fstatvfs(w->lock, &disk) != 0 || disk.f_blocks == 0)
        return true;
    struct stat earlier = {0};
    stat(w->path.of[NAME_PARTIAL], &earlier);
    const double held = 512.0 * (double)earlier.st_blocks;
    const double room =
        (double)disk.f_bavail * (double)disk.f_frsize + (w->plan->settings->resume ? held : 0);
    if (bytes > room && bytes <= room + held && !w->plan->settings->resume)
        return FAIL(why,
                    "cannot write %s: the disk has no room for it beside %s.partial; remove that, "
                    "or go on with it by --resume",
                    w->name, w->name);
    return bytes <= room ||
           FAIL(why, "cannot write %s: it needs %s of space, and the disk has %s free", w->name,
                text_bytes(bytes).text, text_bytes(room).text);
}

static bool open_partial(writer *w, failure *why) {
    if (w->draft.file >= 0)
        close(w->draft.file);
    w->draft.file = open(w->path.of[NAME_PARTIAL], O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    return w->draft.file >= 0 || cannot_write(w, errno, why);
}

/* The state file goes first, so that it can never be taken for that of another run. */
static int move_partial(const result_names *from, const result_names *to) {
    const bool moved = (rename(from->of[NAME_STATE], to->of[NAME_STATE]) == 0 || errno == ENOENT) &&
                       rename(from->of[NAME_PARTIAL], to->of[NAME_PARTIAL]) == 0;
    return moved ? 0 : errno;
}

static void remove_partial(const result_names *n) {
    unlink(n->of[NAME_STATE]);
    unlink(n->of[NAME_PARTIAL]);
}

static bool set_partial_aside(writer *w, failure *why) {
    const int cause = names_make_aside(&w->earlier, w->path.of[NAME_RESULT])
                          ? move_partial(&w->path, &w->earlier)
                          : ENOMEM;
    if (cause) {
        names_free(&w->earlier);
        return FAIL(why, "cannot move %s.partial aside: %s", w->name, strerror(cause));
    }
    const bool unread = w->found == LEFT_DAMAGED || w->found == LEFT_UNKNOWN;
    struct stat about = {0};
    stat(w->earlier.of[NAME_PARTIAL], &about);
    w->keeps_earlier = unread && about.st_size > HEADER_BYTES;
    tell(w->to, DUFFING_WARNING,
         "starting afresh in place of %s.partial, as %s; %sthat is kept as %s", w->name,
         unread ? "it cannot be read" : "there is no --resume",
         w->keeps_earlier ? "" : "until this run has finished, ", w->earlier.of[NAME_PARTIAL]);
    w->found = LEFT_NOTHING;
    return true;
}

static bool lay_out(writer *w, failure *why) {
    if ((w->found != LEFT_NOTHING && !set_partial_aside(w, why)) || !open_partial(w, why))
        return false;
    if (unlink(w->draft.state) != 0 && errno != ENOENT)
        return cannot_write(w, errno, why);
    errno = 0;
    if (!layout_create(w->path.of[NAME_PARTIAL], w->plan, w->draft.offsets))
        return cannot_write(w, errno, why);
    const off_t size = lseek(w->draft.file, 0, SEEK_END);
    return fallocate(w->draft.file, 0, 0, size) == 0 || (errno != ENOSPC && errno != EDQUOT) ||
           cannot_write(w, errno, why);
}

/* What differs from its checksums may be a user's edit, so a finished file is mended in a copy. */
static bool copy_target(writer *w, failure *why) {
    const int target = open(w->path.of[NAME_RESULT], O_RDONLY | O_CLOEXEC);
    const int error = target < 0 ? errno : file_copy(target, w->draft.file);
    if (target >= 0)
        close(target);
    w->found = error ? LEFT_NOTHING : LEFT_DAMAGED;
    return partial_wrote(&w->draft, error, why);
}

static bool make_pending(void *user, size_t index, failure *why) {
    const partial_file *f = user;
    return partial_wrote(
        f, file_array_write(partial_array(f, COLUMN_STATUS), &index, 1, &(int8_t){STATUS_PENDING}),
        why);
}

static bool drop_damaged_points(writer *w, failure *why) {
    damage harm = {.found = make_pending, .user = &w->draft};
    if (!find_damage(w, NAME_PARTIAL, &harm, why))
        return false;
    if (harm.points > 0)
        tell(w->to, DUFFING_WARNING, "%zu saved point%s of %s %s damaged, and will be run again",
             harm.points, plural(harm.points), w->name, harm.points == 1 ? "is" : "are");
    if (!w->draft.offsets[COLUMN_CHECKSUM])
        tell(w->to, DUFFING_WARNING,
             "%s.partial has no checksums, so its saved points are taken on trust", w->name);
    return true;
}

/* Leaves `resumed` false if there is nothing to go on with. */
static bool take_up(writer *w, failure *why) {
    partial_file *f = &w->draft;
    if (!open_partial(w, why) || (w->target == TARGET_DAMAGED && !copy_target(w, why)))
        return false;
    errno = 0;
    const bool fit =
        w->found == LEFT_UNFINISHED && layout_find(w->path.of[NAME_PARTIAL], w->plan, f->offsets);
    if (!fit && file_is_fault(errno))
        return partial_read(f, errno, why);
    if (!partial_wrote(f, repair_structure(f, w->path.of[NAME_SCRATCH], &f->resumed), why))
        return false;
    if (f->resumed && w->found == LEFT_DAMAGED && w->target != TARGET_DAMAGED)
        tell(w->to, DUFFING_WARNING, "%s.partial was damaged, and has been mended", w->name);
    f->resumed = f->resumed || fit;
    w->found = f->resumed ? LEFT_UNFINISHED : LEFT_DAMAGED;
    return !f->resumed || drop_damaged_points(w, why);
}

static sink *start(store *self, failure *why) {
    writer *w = (writer *)self;
    const bool tries =
        w->plan->settings->resume && (w->found != LEFT_NOTHING || w->target == TARGET_DAMAGED);
    if ((!tries || take_up(w, why)) && (w->draft.resumed || lay_out(w, why)))
        w->journal = journal_open(&w->draft, why);
    return w->journal ? journal_sink(w->journal) : NULL;
}

static bool settle(store *self, double *seconds, failure *why) {
    writer *w = (writer *)self;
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

static bool complete(writer *w, const char *backend, const attractor_list *found, failure *why) {
    errno = 0; /* HDF5 1.10 can pass over a failed read, and then write what it never got */
    if (layout_complete(w->path.of[NAME_PARTIAL], w->plan, backend, found) && errno != EIO &&
        fsync(w->draft.file) == 0)
        return true;
    const int cause = errno;
    repair_structure(&w->draft, w->path.of[NAME_SCRATCH],
                     &(bool){false}); /* or the next run does */
    return cannot_write(w, cause, why);
}

/* A run replaces a result, but one that was asked to go on replaces only its own. */
static phrase reason_to_spare_target(const writer *w) {
    phrase detail = {0}, reason = {0};
    const leftover found = resume_inspect(w->path.of[NAME_RESULT], w->plan, &detail);
    damage harm = {0};
    failure ignored;
    if (found == LEFT_FINISHED && w->plan->settings->resume &&
        (!find_damage(w, NAME_RESULT, &harm, &ignored) || harm.points > 0 || harm.rest))
        phrase_add(&reason, "it is damaged or has been edited");
    else if (found == LEFT_DAMAGED || found == LEFT_UNKNOWN)
        phrase_add(&reason, "it cannot be read as a result");
    else if (found == LEFT_OTHER && w->plan->settings->resume)
        reason = detail;
    return reason;
}

static bool spare_target(const writer *w, failure *why) {
    const phrase reason = reason_to_spare_target(w);
    if (!*reason.text)
        return true;
    result_names aside;
    const bool ok = (names_make_aside(&aside, w->path.of[NAME_RESULT]) &&
                     rename(w->path.of[NAME_RESULT], aside.of[NAME_RESULT]) == 0) ||
                    FAIL(why, "cannot move %s aside: %s", w->name, strerror(errno));
    if (ok)
        tell(w->to, DUFFING_WARNING, "the earlier %s has been moved aside to %s, as %s", w->name,
             aside.of[NAME_RESULT], reason.text);
    names_free(&aside);
    return ok;
}

static bool commit(writer *w, const char *backend, const attractor_list *found, failure *why) {
    if (w->target == TARGET_SOUND)
        return true;
    if ((!w->store.complete && !complete(w, backend, found, why)) || !spare_target(w, why))
        return false;
    unlink(w->draft.state);
    if (rename(w->path.of[NAME_PARTIAL], w->path.of[NAME_RESULT]) != 0)
        return FAIL(why, "cannot replace %s: %s", w->name, strerror(errno));
    sync_folder(w->path.of[NAME_RESULT]);
    if (w->earlier.of[NAME_PARTIAL] && !w->keeps_earlier)
        remove_partial(&w->earlier);
    names_free(&w->earlier);
    w->target = TARGET_SOUND;
    return true;
}

static arrays *finish(store *self, const char *backend, const attractor_list *found, failure *why) {
    return commit((writer *)self, backend, found, why) ? arrays_open(self->path, why) : NULL;
}

/* A run that has nothing to show for itself gives the earlier one its place back. */
static bool leave_partial(const writer *w, bool worked, bool keep) {
    const bool displaced = w->earlier.of[NAME_PARTIAL] != NULL;
    const bool kept = worked || w->found != LEFT_NOTHING || (keep && w->journal && !displaced);
    if (!kept)
        remove_partial(&w->path);
    if (displaced && !kept && move_partial(&w->earlier, &w->path) == 0)
        tell(w->to, DUFFING_NOTE, "the earlier %s.partial is back in its place", w->name);
    else if (displaced)
        tell(w->to, DUFFING_WARNING,
             "the earlier run stays in %s; with --output %s, --resume goes on with it",
             w->earlier.of[NAME_PARTIAL], w->earlier.of[NAME_RESULT]);
    return kept && (worked || keep);
}

static void close_writer(store *self, failure *why) {
    writer *w = (writer *)self;
    const bool worked = journal_has_work(w->journal);
    failure ignored;
    if (w->journal)
        journal_settle(w->journal, &ignored);
    if (why && w->lock >= 0 && w->target != TARGET_SOUND &&
        leave_partial(w, worked, why->code == DUFFING_INTERRUPTED)) {
        const failure cause = *why;
        failure_set(why, cause.code,
                    "%.1200s; %.600s.partial has the work so far, and --resume goes on from there",
                    cause.message, w->name);
    }
    journal_close(w->journal);
    if (w->draft.file >= 0)
        close(w->draft.file);
    names_unlock(&w->path, w->lock);
    names_free(&w->path);
    names_free(&w->earlier);
    free(w->name);
    free(w);
}

store *store_in_file(const plan *p, const listener *to, failure *why) {
    char *path = destination_choose(p, to, why);
    writer *w = path ? allocated(malloc(sizeof *w), why) : NULL;
    if (!w) {
        free(path);
        return NULL;
    }
    *w = (writer){{path, &w->draft, false, start, settle, finish, close_writer},
                  .plan = p,
                  .to = to,
                  .name = path,
                  .lock = -1};
    char *target = path_follow(path);
    bool ok = names_make(&w->path, target);
    free(target);
    w->draft = (partial_file){.plan = p, .name = path, .state = w->path.of[NAME_STATE], .file = -1};
    ok = (ok && resume_stamp(p, &w->draft.stamp)) || NO_MEMORY(why);
    if (ok && check_target(w, why) && claim(w, why) && look_around(w, why) && check_space(w, why))
        return &w->store;
    close_writer(&w->store, why);
    return NULL;
}
