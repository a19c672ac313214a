#include "store/undo.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"

enum { PIECES = POINT_DATASETS + 1, BUFFER = 1 << 15 };

typedef struct {
    off_t from, to;
} piece;

/* The pieces' bytes follow. */
typedef struct {
    uint64_t mark; /* the stamp inverted, so that the copy cannot pass for checkpoints */
    piece pieces[PIECES];
} contents;

static bool write_all(int file, const void *bytes, size_t count, off_t at) {
    for (size_t done = 0; done < count;) {
        const ssize_t written =
            pwrite(file, (const char *)bytes + done, count - done, at + (off_t)done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static bool move_pieces(const contents *c, int file, int copy, bool back) {
    char buffer[BUFFER];
    off_t aside = sizeof *c;
    for (const piece *p = c->pieces; p < c->pieces + PIECES; p++)
        for (off_t at = p->from; at < p->to;) {
            errno = EIO; /* for a file that ends early */
            const ssize_t got = pread(back ? copy : file, buffer,
                                      size_min(BUFFER, (size_t)(p->to - at)), back ? aside : at);
            if (got <= 0 || !write_all(back ? file : copy, buffer, (size_t)got, back ? at : aside))
                return false;
            at += got, aside += got;
        }
    return true;
}

static int compare_pieces(const void *a, const void *b) {
    const piece *first = a, *second = b;
    return (first->from > second->from) - (first->from < second->from);
}

/* The gaps around the datasets. The last one ends with the file. */
static contents list_pieces(const journal_setup *of) {
    piece sets[POINT_DATASETS] = {0};
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        if (plan_yields(of->plan, id)) {
            const size_t bytes = dataset_bytes(&of->plan->recipe, id) * of->plan->points;
            sets[id] = (piece){of->offsets[id], of->offsets[id] + (off_t)bytes};
        }
    qsort(sets, POINT_DATASETS, sizeof *sets, compare_pieces);
    contents c = {.mark = ~of->stamp};
    for (int i = 0; i < POINT_DATASETS; i++)
        c.pieces[i].to = sets[i].from, c.pieces[i + 1].from = sets[i].to;
    c.pieces[PIECES - 1].to = lseek(of->file, 0, SEEK_END);
    return c;
}

static bool close_after(int copy, bool ok) {
    const int cause = errno;
    close(copy);
    errno = cause;
    return ok;
}

bool undo_prepare(const journal_setup *of) {
    const contents c = list_pieces(of);
    const int copy =
        open(of->checkpoints, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    return copy >= 0 &&
           close_after(copy, move_pieces(&c, of->file, copy, false) && fdatasync(copy) == 0 &&
                                 write_all(copy, &c, sizeof c, 0) && fdatasync(copy) == 0);
}

bool undo_apply(const journal_setup *of) {
    contents c = {0};
    const int copy = open(of->checkpoints, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (copy < 0)
        return true;
    /* A shorter file has lost entries, and must not be made to look sound. */
    if (read(copy, &c, sizeof c) != sizeof c || c.mark != ~of->stamp ||
        lseek(of->file, 0, SEEK_END) < c.pieces[PIECES - 1].to)
        return close_after(copy, true);
    return close_after(copy, move_pieces(&c, of->file, copy, true) &&
                                 ftruncate(of->file, c.pieces[PIECES - 1].to) == 0 &&
                                 fsync(of->file) == 0 && unlink(of->checkpoints) == 0);
}
